import * as v from 'valibot';
import { count, quoted } from '../../base/text.js';
import { COMMON_FIELDS, Folder, matching, passing, Url, type Entry, type Kind } from '../../queue/entry.js';
import { PACKAGE_LIMIT, type Download } from '../../tools/download.js';
import { isIntegrity, isName, isRange, isVersion } from '../../tools/npm/download/names.js';

export const amountOf = ({ packages, wanted }: Pick<Download, 'packages' | 'wanted'>): number =>
  packages.length + wanted.flat().length;

const Name = passing(isName);

const schema = v.pipe(
  v.strictObject({
    ...COMMON_FIELDS,
    kind: v.literal('download'),
    tool: v.picklist(['npm', 'pnpm']),
    major: v.optional(v.pipe(v.number(), v.safeInteger())),
    /** The top of the project. */
    folder: Folder,
    registries: v.record(
      matching(/^(@[\w.~-]+)?$/),
      passing((url) => /^https?:\/\/[\w.:[\]/@%~+-]+$/.test(url) && v.is(Url, url)),
    ),
    packages: v.array(
      v.strictObject({
        name: Name,
        version: passing(isVersion),
        integrity: v.optional(passing(isIntegrity)),
        host: v.optional(matching(/^[\w.:[\]-]{1,260}$/)),
        needsLookup: v.optional(v.boolean()),
        isForOthers: v.optional(v.boolean()),
      }),
    ),
    wanted: v.array(
      v.pipe(
        v.array(
          v.strictObject({ key: Name, name: Name, range: passing(isRange), isOptional: v.optional(v.boolean()) }),
        ),
        v.nonEmpty(),
      ),
    ),
    leftOut: v.pipe(v.array(matching(/^/, 200)), v.maxLength(100)),
  }),
  v.check((entry) => amountOf(entry) <= PACKAGE_LIMIT),
);
export type DownloadEntry = Entry & v.InferOutput<typeof schema>;

export const downloadKind: Kind<DownloadEntry> = {
  name: 'download',
  schema,
  // So a newer request for the same project takes the place of an older one.
  identity: ({ tool, folder }) => [tool, folder],
  summarize: (draft) =>
    `download ${count(amountOf(draft), 'package')}${draft.wanted.length > 0 ? ' with dependencies' : ''} for ${quoted(draft.tool)}`,
};
