import * as v from 'valibot';
import { clipped, quoted } from '../../base/text.js';
import { isFullRefName } from '../../git/refs.js';
import { COMMON_FIELDS, matching, passing, Text, type Entry, type Kind } from '../../queue/entry.js';

const Branch = passing((name) => isFullRefName(`refs/heads/${name}`));

/** gh's options that take a list of names. */
export const LISTS = ['assignee', 'label', 'milestone', 'project', 'reviewer'] as const;

const schema = v.strictObject({
  ...COMMON_FIELDS,
  kind: v.literal('pull-request'),
  /** HOST/OWNER/NAME, as gh takes it. */
  repository: matching(/^\w[\w.-]*(:\d+)?\/\w[\w.-]*\/[\w.-]+$/),
  head: Branch,
  /** Set where the branch is in a fork. */
  headOwner: v.nullable(matching(/^\w[\w.-]*$/)),
  /** Null for the repository's default branch. */
  base: v.nullable(Branch),
  title: v.pipe(Text, v.nonEmpty()),
  body: Text,
  draft: v.boolean(),
  maintainerCanEdit: v.boolean(),
  options: v.array(v.tuple([v.picklist(LISTS), Text])),
});
export type PullRequestEntry = Entry & v.InferOutput<typeof schema>;

export const pullRequestKind: Kind<PullRequestEntry> = {
  name: 'pull-request',
  schema,
  // A branch has one pull request, so asking again with other words rewrites the entry.
  identity: ({ repository, headOwner, head, base }) => [repository, headOwner, head, base],
  summarize: ({ repository, head, title }) =>
    `pull request ${JSON.stringify(clipped(title, 60))} (${quoted(head, 80)}) -> ${quoted(repository)}`,
};
