import { join } from 'node:path';
import type { Repository } from '../git/repository.js';
import { writablePath } from '../gate/writable.js';
import { creationOf } from './edit.js';
import type { Change, Exclusion } from './ledger-format.js';
import { noteChange, readLedger } from './ledger.js';
import { readBytes, toBytes, writeBytes } from './user-file.js';

const patternFor = (name: string): string => toBytes(`/${name.replace(/[\\*?[\] ]/g, '\\$&')}`);

export const isSameExclusion = (one: Change, other: Change): boolean =>
  one.type === 'exclude' && other.type === 'exclude' && one.file === other.file && one.pattern === other.pattern;

/** Keeps a file of this machine out of `git status` and `git add -A`, in every worktree of the repository. */
export async function excludeFromGit({ commonDir }: Repository, name: string, owner: string): Promise<void> {
  const file = writablePath(join(commonDir, 'info/exclude'));
  const before = readBytes(file) ?? '';
  const pattern = patternFor(name);
  const lead = before === '' || before.endsWith('\n') ? '' : '\n';
  const change: Exclusion = { type: 'exclude', file, pattern, lead, created: creationOf(file, '') };
  if (before.split(/\r?\n/).includes(pattern)) {
    // A line that rw wrote stays until the last of its owners is undone. The user's own is never touched.
    const rows = readLedger().changes.filter((row) => isSameExclusion(row.change, change));
    if (rows[0] && !rows.some((row) => row.owner === owner)) await noteChange(owner, rows[0].change);
    return;
  }
  await noteChange(owner, change);
  writeBytes(file, `${before}${lead}${pattern}\n`);
}

export function takeExclusion(text: string, { pattern, lead }: Exclusion): string {
  const lines = text.split(/(?<=\n)/);
  const at = lines.findLastIndex((line) => line.trimEnd() === pattern);
  if (at < 0) return text;
  const rest = lines.toSpliced(at, 1).join('');
  return lead && at === lines.length - 1 ? rest.replace(/\n$/, '') : rest;
}
