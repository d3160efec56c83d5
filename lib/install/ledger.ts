import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { stat } from '../gate/look.js';
import { ownersOf } from '../settings/undo.js';
import { ledgerFile } from '../user/set-up.js';
import { readStored, updateStored, Version } from '../user/stored.js';
import { Grant, ownerOf, Row, SettingsRecord, type Ledger, type LedgerChange } from './ledger-format.js';
import { HookRow, migrate, removeGrantsFile } from './migrate.js';
import { followMoves } from './moves.js';

const Stored = v.object({
  version: Version,
  changes: v.array(v.union([Row, HookRow])),
  settings: v.optional(v.array(SettingsRecord), []),
  grants: v.optional(v.array(Grant), []),
});

function readAnew(): Ledger {
  return followMoves(migrate(readStored(Stored, ledgerFile()) ?? { changes: [], settings: [], grants: [] }));
}

let last: { stamp: string; ledger: Ledger } | undefined;

/** It is asked for once for each worktree, and grows with them. Each change makes a new file. */
export function readLedger(): Ledger {
  const { ino, ctimeMs } = stat(ledgerFile()) ?? {};
  const stamp = `${ino} ${ctimeMs} ${attempt(process.cwd)}`;
  if (last?.stamp !== stamp) last = { stamp, ledger: readAnew() };
  return last.ledger;
}

export function changeLedger(change: (ledger: Ledger) => Partial<Ledger>): Promise<void> {
  function changed(): Record<string, unknown> {
    last = undefined;
    const before = readAnew();
    const { changes, settings, grants } = { ...before, ...change(before) };
    const owners = new Set(settings.flatMap(ownersOf));
    return { changes, settings, grants: grants.filter((grant) => owners.has(ownerOf(grant))) };
  }
  return updateStored(ledgerFile(), changed, removeGrantsFile);
}

export const ownersIn = ({ changes, settings }: Ledger): string[] => [
  ...changes.map(({ owner }) => owner),
  ...settings.flatMap(ownersOf),
];

/** One row stands for each subject. A line of `info/exclude` has one for each owner that needs it. */
function subjectOf({ owner, change }: Row): string {
  const place = 'file' in change ? change.file : change.worktree;
  return `${change.type} ${place}${change.type === 'exclude' ? ` ${change.pattern} ${owner}` : ''}`;
}

/** Called before the change is made: undoing one that never happened does no harm. */
export function noteChange(owner: string, change: LedgerChange): Promise<void> {
  const row = { owner, change };
  return changeLedger(({ changes }) => {
    // An updated change keeps its place in the list, as changes to one file are undone newest first.
    const index = changes.findIndex((other) => subjectOf(other) === subjectOf(row));
    return { changes: index < 0 ? [...changes, row] : changes.with(index, row) };
  });
}
