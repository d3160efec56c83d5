import * as v from 'valibot';
import { isBranch, isFullRefName } from '../../git/refs.js';
import { COMMON_FIELDS, passing, Url, type Entry, type Kind } from '../../queue/entry.js';

export const BRANCH_LIMIT = 100;

const schema = v.strictObject({
  ...COMMON_FIELDS,
  kind: v.literal('fetch'),
  remote: passing((name) => isFullRefName(`refs/remotes/${name}`)),
  url: Url,
  /** The branches that the command named, which a single-branch clone does not fetch by itself. */
  branches: v.pipe(v.array(passing((ref) => isBranch(ref) && isFullRefName(ref))), v.maxLength(BRANCH_LIMIT)),
});
export type FetchEntry = Entry & v.InferOutput<typeof schema>;

export const fetchKind: Kind<FetchEntry> = {
  name: 'fetch',
  schema,
  identity: ({ remote, url }) => [remote, url],
  summarize: ({ remote }) => `a copy of ${remote}`,
  renew: (draft, earlier) => ({
    ...draft,
    branches: [...new Set([...earlier.branches, ...draft.branches])].slice(-BRANCH_LIMIT),
  }),
};
