import { join } from 'node:path';
import * as v from 'valibot';
import { configDir } from '../base/paths.js';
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
  v.object({ type: v.literal('set-aside'), file: v.string(), aside: v.string() }),
  v.object({
    type: v.literal('husky'),
    worktree: v.string(),
    hooksPath: v.nullable(v.string()),
    made: v.array(v.string()),
  }),
]);
export type Change = v.InferOutput<typeof Change>;

const Row = v.object({ owner: v.string(), change: Change });
export type Row = v.InferOutput<typeof Row>;

/** Every change that rw has made to a file of the user's, with just enough to undo it and none of the file's text. */
export const ledgerFile = (): string => join(configDir(), 'installed.json');

export function readLedger(): Row[] {
  return readStored(v.object({ version: Version, changes: v.array(Row) }), ledgerFile())?.changes ?? [];
}

export function changeLedger(change: (rows: Row[]) => Row[]): Promise<void> {
  return updateStored(ledgerFile(), () => ({ changes: change(readLedger()) }));
}

/** Called before the change is made: undoing one that never happened does no harm. */
export function noteChange(owner: string, change: Change): Promise<void> {
  const subject = (one: Change): string => `${one.type} ${'file' in one ? one.file : one.worktree}`;
  return changeLedger((rows) => [...rows.filter((row) => subject(row.change) !== subject(change)), { owner, change }]);
}
