import { join } from 'node:path';
import { errorMessage, EXIT } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { follow, lstat, realPath } from '../gate/look.js';
import { say } from '../gate/show.js';
import { writablePath } from '../gate/writable.js';
import { remove, removeFile, removeIfEmpty, rename } from '../gate/write.js';
import { inspectingGit } from '../git/inspect.js';
import { repositoryAt } from '../git/repository.js';
import { takeAgentHooks } from './agent-hooks.js';
import { takeBlock } from './blocks.js';
import { isSameExclusion, takeExclusion } from './exclude.js';
import { changeLedger, readLedger, type Change, type Row } from './ledger.js';
import { readBytes, writeBytes } from './user-file.js';

type TextChange = Extract<Change, { created: unknown }>;

function without(change: TextChange, text: string): string {
  if (change.type === 'block') return takeBlock(text, change.lead, change.body);
  if (change.type === 'exclude') return takeExclusion(text, change);
  return takeAgentHooks(change.file, text, [change.inserted].flat());
}

function undoText(change: TextChange): void {
  const { file, created } = change;
  // The ledger holds real paths, so a link here is a newer one, and may have been planted.
  if (follow(file).links.length > 0) throw new Error('it has become a link');
  const before = readBytes(file);
  if (before === undefined) return;
  const after = without(change, before);
  // An agent lays its settings out anew whenever it saves them.
  const bare = (text: string): string => (change.type === 'block' ? text : text.replace(/\s/g, ''));
  if (created && bare(after) === bare(created.header)) {
    removeFile(file);
    for (const folder of created.folders) removeIfEmpty(folder);
  } else if (after !== before) writeBytes(file, after);
}

async function undoHusky({ worktree, hooksPath, made }: Extract<Change, { type: 'husky' }>): Promise<void> {
  const repository = repositoryAt(worktree);
  if (!repository) return;
  const setting = hooksPath === null ? ['--unset', 'core.hooksPath'] : ['core.hooksPath', hooksPath];
  writablePath(join(repository.commonDir, 'config'));
  await inspectingGit(repository)(['config', '--local', ...setting]);
  const [generated, folder] = [join(worktree, '.husky/_'), join(worktree, '.husky')];
  if (made.includes(generated) && realPath(generated) === generated) remove(generated);
  if (made.includes(folder)) removeIfEmpty(folder);
}

/** Beside a link that was set aside: a folder with a second link to the same program, under the hook's own name. */
export const sameNameFolder = (aside: string): string => `${aside}.d`;

function putBack({ file, aside }: Extract<Change, { type: 'set-aside' }>): void {
  if (!lstat(aside)) return;
  if (lstat(file)) throw new Error(`it has been edited; the original is at ${aside}`);
  rename(aside, file);
  remove(sameNameFolder(aside));
}

/** Takes back the matching changes, newest first. Resolves to what was restored. */
export async function undoChanges(isChosen: (owner: string, change: Change) => boolean): Promise<string[]> {
  const undone: Row[] = [];
  const subject = ({ change }: Row): string => ('file' in change ? change.file : join(change.worktree, '.husky'));
  const rows = readLedger();
  const chosen = rows.filter(({ owner, change }) => isChosen(owner, change));
  const isStillNeeded = (one: Change): boolean =>
    rows.some((row) => !chosen.includes(row) && isSameExclusion(row.change, one));
  const missing = chosen.filter((row) => !lstat(subject(row)));
  for (const row of chosen.toReversed()) {
    const { change } = row;
    try {
      if (change.type === 'husky') await undoHusky(change);
      else if (change.type === 'set-aside') putBack(change);
      else if (!isStillNeeded(change)) undoText(change);
      undone.push(row);
    } catch (error) {
      say(`could not restore ${abbreviateHome(subject(row))}: ${errorMessage(error)}. Take rw's part out by hand.`);
      process.exitCode = EXIT.failed;
    }
  }
  const gone = new Set(undone.map((row) => JSON.stringify(row)));
  if (gone.size > 0) await changeLedger((current) => current.filter((row) => !gone.has(JSON.stringify(row))));
  const moved = missing.flatMap(({ owner }) => /^init (.*)/s.exec(owner)?.[1] ?? []).filter((folder) => !lstat(folder));
  for (const folder of unique(moved))
    say(`${abbreviateHome(folder)} is gone. If it was moved, run rw init --undo there to take rw's hook out.`);
  return unique(undone.filter((row) => !missing.includes(row) && !isStillNeeded(row.change)).map(subject));
}

export const undoneLines = (files: readonly string[], nameOf = abbreviateHome): string[] =>
  files.map((file) => `${lstat(file) ? 'Restored' : 'Removed'} ${nameOf(file)}.`);
