import { join } from 'node:path';
import { errorMessage, EXIT } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { abbreviateHome, isWithin } from '../base/paths.js';
import { follow, lstat, realPath } from '../gate/look.js';
import { print, say } from '../gate/show.js';
import { writablePath } from '../gate/writable.js';
import { remove, removeFile, removeIfEmpty, rename } from '../gate/write.js';
import { inspectingGit } from '../git/inspect.js';
import { repositoryAt } from '../git/repository.js';
import { ownersOf, revert } from '../settings/undo.js';
import { hasBlock, takeBlock } from './blocks.js';
import { committedText } from './committed.js';
import { isSameExclusion, takeExclusion } from './exclude.js';
import { isGrantOwner, type Ledger, type LedgerChange, type Row, type SettingsRecord } from './ledger-format.js';
import { changeLedger, readLedger } from './ledger.js';
import { planRemoval, saveRecord, saveText } from './settings-file.js';
import { readBytes, writeBytes } from './user-file.js';

type TextChange = Extract<LedgerChange, { created: unknown }>;

/** The ledger holds real paths, so a link here is a newer one, and may have been planted. */
function requireNoLink(file: string): void {
  if (follow(file).links.length > 0) throw new Error('it has become a link');
}

function undoText(change: TextChange): void {
  const { file, created } = change;
  requireNoLink(file);
  const before = readBytes(file);
  if (before === undefined) return;
  const after = change.type === 'block' ? takeBlock(before, change.lead, change.body) : takeExclusion(before, change);
  if (after === created?.header) removeFile(file);
  else if (after !== before) writeBytes(file, after);
}

async function undoHusky({ worktree, hooksPath, made }: Extract<LedgerChange, { type: 'husky' }>): Promise<void> {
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

function putBack({ file, aside }: Extract<LedgerChange, { type: 'set-aside' }>): void {
  if (!lstat(aside)) return;
  if (lstat(file)) throw new Error(`it has been edited; the original is at ${aside}`);
  rename(aside, file);
  remove(sameNameFolder(aside));
}

export type Choice = (owner: string, file: string) => boolean;

interface UndoOptions {
  /** What a team has committed is theirs by now, and stays. */
  keepsCommitted?: boolean;
}

/** Resolves to whether it worked. */
async function restore(file: string, undo: () => Promise<void>): Promise<boolean> {
  try {
    await undo();
    return true;
  } catch (error) {
    const why = errorMessage(error).replace(/\.$/, '');
    say(`could not restore ${abbreviateHome(file)}: ${why}. Or take rw's part out by hand.`);
    process.exitCode = EXIT.failed;
    return false;
  }
}

const sayCommitted = (file: string): void => print([`Left rw's part in ${abbreviateHome(file)}, as it is committed.`]);

/** Those whose settings are in the committed text too. */
async function ownersCommitted(
  record: SettingsRecord,
  theirs: string,
  isGone: (owner: string) => boolean,
): Promise<string[]> {
  const found: string[] = [];
  for (const edit of record.edits.filter(({ owners }) => owners.some(isGone)))
    if ((await revert({ ...record, made: [] }, theirs, [edit])) !== theirs) found.push(...edit.owners);
  return found;
}

async function undoSettings(
  record: SettingsRecord,
  isChosen: Choice,
  { keepsCommitted }: UndoOptions,
): Promise<string[]> {
  const { path } = record;
  const isGone = (owner: string): boolean => isChosen(owner, path);
  const [owner] = ownersOf(record).filter(isGone);
  const restored: string[] = [];
  if (owner === undefined) return restored;
  await restore(path, async () => {
    const theirs = keepsCommitted ? await committedText(path, owner) : undefined;
    const committed = theirs ? await ownersCommitted(record, theirs, isGone) : [];
    const edit = await planRemoval(record, (one) => isGone(one) && !committed.includes(one));
    const { record: rest } = committed.length > 0 ? await planRemoval(record, isGone) : edit;
    // The file comes first: a record of edits that are gone does no harm.
    if (edit.after !== undefined || theirs === undefined) saveText(edit);
    if (committed.length > 0) sayCommitted(path);
    else if (edit.before !== undefined) restored.push(path);
    await saveRecord({ ...edit, record: rest });
  });
  return restored;
}

const subjectOf = ({ change }: Row): string => ('file' in change ? change.file : join(change.worktree, '.husky'));

async function undoRows(rows: readonly Row[], isChosen: Choice, { keepsCommitted }: UndoOptions): Promise<string[]> {
  const chosen = rows.filter((row) => isChosen(row.owner, subjectOf(row)));
  const isStillNeeded = (one: LedgerChange): boolean =>
    rows.some((row) => !chosen.includes(row) && isSameExclusion(row.change, one));
  const missing = chosen.filter((row) => !lstat(subjectOf(row)));
  const [gone, restored]: [Set<string>, string[]] = [new Set(), []];
  for (const row of chosen.toReversed()) {
    const { change, owner } = row;
    const isDone = await restore(subjectOf(row), async () => {
      if (keepsCommitted && change.type === 'block' && hasBlock((await committedText(change.file, owner)) ?? ''))
        return sayCommitted(change.file);
      if (change.type === 'pasted') return print([`Take rw's line out of ${abbreviateHome(change.file)} yourself.`]);
      if (isStillNeeded(change)) return;
      if (change.type === 'husky') await undoHusky(change);
      else if (change.type === 'set-aside') putBack(change);
      else undoText(change);
      if (!missing.includes(row)) restored.push(subjectOf(row));
    });
    if (isDone) gone.add(JSON.stringify(row));
  }
  if (gone.size > 0)
    await changeLedger(({ changes }) => ({ changes: changes.filter((row) => !gone.has(JSON.stringify(row))) }));
  const moved = missing.flatMap(({ owner }) => /^init (.*)/s.exec(owner)?.[1] ?? []).filter((folder) => !lstat(folder));
  for (const folder of unique(moved))
    say(`${abbreviateHome(folder)} is gone. If it was moved, run rw init --undo there to take rw's hook out.`);
  return restored;
}

function creationsIn({ changes, settings }: Ledger): { file: string; folders: string[] }[] {
  const texts = changes.flatMap(({ change }) => ('created' in change ? change : []));
  return [...texts, ...settings.map(({ path, created }) => ({ file: path, created }))].flatMap(({ file, created }) =>
    created ? { file, folders: created.folders } : [],
  );
}

/** A folder that was made for one file may hold another of rw's by now. The last of them to go takes it along. */
async function removeFolders(before: Ledger, restored: readonly string[]): Promise<void> {
  const made = creationsIn(before).flatMap(({ file, folders }) => (restored.includes(file) ? folders : []));
  made.toSorted((one, other) => other.length - one.length).forEach(removeIfEmpty);
  const left = made.filter((folder) => lstat(folder));
  if (left.length === 0) return;
  await changeLedger((ledger) => {
    for (const { file, folders } of creationsIn(ledger))
      folders.push(...left.filter((folder) => isWithin(file, folder) && !folders.includes(folder)));
    return ledger;
  });
}

/** Takes back the chosen changes, newest first. Resolves to the files that were restored. */
export async function undoChanges(isChosen: Choice, options: UndoOptions = {}): Promise<string[]> {
  const ledger = readLedger();
  const restored: string[] = [];
  for (const record of ledger.settings) restored.push(...(await undoSettings(record, isChosen, options)));
  // If a file could not be restored, keep its line in info/exclude.
  const left = readLedger().settings;
  const stuck = left.flatMap(ownersOf);
  const isDue: Choice = (owner, file) => isChosen(owner, file) && !(file.endsWith('/exclude') && stuck.includes(owner));
  // Keep it too for a file that rw made and the user has since added to, as that may hold a token.
  const outlived = ledger.settings.filter(
    (record) => record.created && lstat(record.path) && !left.some(({ path }) => path === record.path),
  );
  const hidesOutlived = ({ owner, change }: Row): boolean =>
    isGrantOwner(owner) &&
    change.type === 'exclude' &&
    change.file.endsWith('/exclude') &&
    outlived.some((record) => record.path.endsWith(change.pattern) && ownersOf(record).includes(owner));
  if (ledger.changes.some(hidesOutlived))
    await changeLedger(({ changes }) => ({ changes: changes.filter((row) => !hidesOutlived(row)) }));
  restored.push(
    ...(await undoRows(
      ledger.changes.filter((row) => !hidesOutlived(row)),
      isDue,
      options,
    )),
  );
  await removeFolders(ledger, restored);
  return unique(restored);
}

export const undoneLines = (files: readonly string[], nameOf = abbreviateHome): string[] =>
  files.map((file) => `${lstat(file) ? 'Restored' : 'Removed'} ${nameOf(file)}.`);
