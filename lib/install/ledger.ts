import * as v from 'valibot';
import { ledgerFile } from '../user/set-up.js';
import { readStored, updateStored, Version } from '../user/stored.js';

const textChange = {
  file: v.string(),
  /** Where rw made the file: what it holds once rw's part is out, and the folders that were made for it. */
  created: v.nullable(v.object({ header: v.string(), folders: v.array(v.string()) })),
};

const Change = v.variant('type', [
  v.object({ type: v.literal('block'), ...textChange, lead: v.string(), body: v.optional(v.array(v.string())) }),
  v.object({ type: v.literal('session-hook'), ...textChange, inserted: v.string() }),
  v.object({ type: v.literal('agent-hooks'), ...textChange, inserted: v.array(v.string()) }),
  v.object({ type: v.literal('exclude'), ...textChange, pattern: v.string(), lead: v.string() }),
  v.object({ type: v.literal('set-aside'), file: v.string(), aside: v.string() }),
  v.object({
    type: v.literal('husky'),
    worktree: v.string(),
    hooksPath: v.nullable(v.string()),
    made: v.array(v.string()),
  }),
]);
export type Change = v.InferOutput<typeof Change>;
export type Exclusion = Extract<Change, { type: 'exclude' }>;

const Row = v.object({ owner: v.string(), change: Change });
export type Row = v.InferOutput<typeof Row>;

export function readLedger(): Row[] {
  return readStored(v.object({ version: Version, changes: v.array(Row) }), ledgerFile())?.changes ?? [];
}

export function changeLedger(change: (rows: Row[]) => Row[]): Promise<void> {
  return updateStored(ledgerFile(), () => ({ changes: change(readLedger()) }));
}

/** One row stands for each subject. A line of `info/exclude` has one for each owner that needs it. */
function subjectOf({ owner, change }: Row): string {
  const place = 'file' in change ? change.file : change.worktree;
  return `${change.type} ${place}${change.type === 'exclude' ? ` ${change.pattern} ${owner}` : ''}`;
}

/** Called before the change is made: undoing one that never happened does no harm. */
export function noteChange(owner: string, change: Change): Promise<void> {
  const row = { owner, change };
  return changeLedger((rows) => {
    // A renewed change keeps its turn, as changes to one file are undone newest first.
    const index = rows.findIndex((other) => subjectOf(other) === subjectOf(row));
    return index < 0 ? [...rows, row] : rows.with(index, row);
  });
}
