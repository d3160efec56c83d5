// The one record of what rw has changed in the user's files, with just enough to undo it.

import * as v from 'valibot';
import { ACCESS_KINDS } from '../access/types.js';
import { EditRecord } from '../settings/undo.js';

/** Where rw made the file: what it holds once rw's part is out, and the folders that were made for it. */
export const Creation = v.nullable(v.object({ header: v.string(), folders: v.array(v.string()) }));

const textChange = { file: v.string(), created: Creation };

const LedgerChange = v.variant('type', [
  v.object({ type: v.literal('block'), ...textChange, lead: v.string(), body: v.optional(v.array(v.string())) }),
  v.object({ type: v.literal('exclude'), ...textChange, pattern: v.string(), lead: v.string() }),
  // The user's own line in a start-up file that rw cannot write to.
  v.object({ type: v.literal('pasted'), file: v.string() }),
  v.object({ type: v.literal('set-aside'), file: v.string(), aside: v.string() }),
  v.object({
    type: v.literal('husky'),
    worktree: v.string(),
    hooksPath: v.nullable(v.string()),
    made: v.array(v.string()),
  }),
]);
export type LedgerChange = v.InferOutput<typeof LedgerChange>;
export type ExcludeLine = Extract<LedgerChange, { type: 'exclude' }>;

export const Row = v.object({ owner: v.string(), change: LedgerChange });
export type Row = v.InferOutput<typeof Row>;

export const SettingsRecord = v.object({
  ...EditRecord.entries,
  created: Creation,
  /** For a file in a linked worktree, which git may move: that worktree's git directory, and its top. */
  worktree: v.optional(v.object({ gitDir: v.string(), top: v.string() })),
});
export type SettingsRecord = v.InferOutput<typeof SettingsRecord>;

/** One item that the user said yes to, for one agent. It counts for as long as it owns an edit. */
export const Grant = v.object({
  /** The common git directory. */
  repository: v.string(),
  agent: v.string(),
  id: v.string(),
  kind: v.picklist(ACCESS_KINDS),
  values: v.array(v.string()),
  why: v.string(),
  grantedAt: v.string(),
  /** Whether it took more than a y. Missing where a y granted anything, as in the first releases. */
  isAsked: v.optional(v.boolean()),
});
export type Grant = v.InferOutput<typeof Grant>;

export const ownerOf = ({ agent, repository, id }: Pick<Grant, 'agent' | 'repository' | 'id'>): string =>
  `grant ${agent} ${repository} ${id}`;

export const isGrantOwner = (owner: string): boolean => owner.startsWith('grant ');

export interface Ledger {
  /** In text files, and in git's settings. */
  changes: Row[];
  /** In JSON and TOML files: hooks and grants alike. */
  settings: SettingsRecord[];
  grants: Grant[];
}
