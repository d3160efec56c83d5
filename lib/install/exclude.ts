import { basename, dirname, join } from 'node:path';
import { exists } from '../gate/look.js';
import { writablePath } from '../gate/writable.js';
import type { Repository } from '../git/repository.js';
import { isTracked } from './committed.js';
import { creationOf } from './edit.js';
import type { ExcludeLine, LedgerChange } from './ledger-format.js';
import { noteChange, readLedger } from './ledger.js';
import { readBytes, toBytes, writeBytes } from './user-file.js';

const patternFor = (name: string): string => toBytes(`/${name.replace(/[\\*?[\] ]/g, '\\$&')}`);

export const isSameExclusion = (one: LedgerChange, other: LedgerChange): boolean =>
  one.type === 'exclude' && other.type === 'exclude' && one.file === other.file && one.pattern === other.pattern;

/** Keeps a file of this machine out of `git status` and `git add -A`, in every worktree of the repository. */
export const excludeFromGit = ({ commonDir }: Repository, name: string, owner: string): Promise<void> =>
  addPattern(join(commonDir, 'info/exclude'), name, owner);

/** npm packs what only info/exclude hides. A .npmignore would take the place of the team's own rules in that folder. */
export async function excludeFromPackage(repository: Repository, name: string, owner: string): Promise<void> {
  const [folder, ignoreFile] = [join(repository.worktree, dirname(name)), join(dirname(name), '.npmignore')];
  if (!exists(join(repository.worktree, 'package.json'))) return;
  if (exists(join(folder, '.gitignore')) || (await isTracked(repository, join(folder, '.npmignore')))) return;
  await excludeFromGit(repository, ignoreFile, owner);
  await addPattern(join(repository.worktree, ignoreFile), basename(name), owner);
}

async function addPattern(path: string, name: string, owner: string): Promise<void> {
  const file = writablePath(path);
  const before = readBytes(file) ?? '';
  const pattern = patternFor(name);
  const lead = before === '' || before.endsWith('\n') ? '' : '\n';
  const change: ExcludeLine = { type: 'exclude', file, pattern, lead, created: creationOf(file, '') };
  if (before.split(/\r?\n/).includes(pattern)) {
    // A line that rw wrote stays until the last of its owners is undone. The user's own is never touched.
    const rows = readLedger().changes.filter((row) => isSameExclusion(row.change, change));
    if (rows[0] && !rows.some((row) => row.owner === owner)) await noteChange(owner, rows[0].change);
    return;
  }
  await noteChange(owner, change);
  writeBytes(file, `${before}${lead}${pattern}\n`);
}

export function takeExclusion(text: string, { pattern, lead }: ExcludeLine): string {
  const lines = text.split(/(?<=\n)/);
  const at = lines.findLastIndex((line) => line.trimEnd() === pattern);
  if (at < 0) return text;
  const rest = lines.toSpliced(at, 1).join('');
  return lead && at === lines.length - 1 ? rest.replace(/\n$/, '') : rest;
}
