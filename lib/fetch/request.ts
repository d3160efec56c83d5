import * as v from 'valibot';
import { quoted } from '../base/text.js';
import { isBranch, isFullRefName } from '../git/refs.js';
import { hostOfUrl } from '../git/target.js';
import { COMMON_FIELDS, passing, Url, type Entry, type Kind } from '../queue/entry.js';
import { trustedNameOf } from '../trust/repository.js';

export const BRANCH_LIMIT = 100;

const schema = v.strictObject({
  ...COMMON_FIELDS,
  kind: v.literal('fetch'),
  remote: passing((name) => isFullRefName(`refs/remotes/${name}`), 255),
  url: Url,
  /** The branches that the command named, which a single-branch clone does not fetch by itself. */
  branches: v.pipe(v.array(passing((ref) => isBranch(ref) && isFullRefName(ref))), v.maxLength(BRANCH_LIMIT)),
});
export type FetchEntry = Entry & v.InferOutput<typeof schema>;

export const isRequest = (entry: Entry): entry is FetchEntry => entry.kind === 'fetch';

/** A blocked fetch asks for a copy of the remote. It is stored like an entry, but its command still fails, and nobody is asked. */
export const fetchKind: Kind<FetchEntry> = {
  name: 'fetch',
  schema,
  identity: ({ remote, url }) => [remote, url],
  targetOf: ({ url }, repository) => trustedNameOf(url, repository),
  hostOf: ({ url }) => hostOfUrl(url),
  summarize: ({ url }, target = url) => `a copy of ${quoted(target)}`,
  renew: (draft, earlier) => ({
    ...draft,
    branches: [...new Set([...earlier.branches, ...draft.branches])].slice(-BRANCH_LIMIT),
  }),
};
