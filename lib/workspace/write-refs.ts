// Moving refs from outside a sandbox. Git would follow a link that appears meanwhile, so rw writes these files itself.

import { join } from 'node:path';
import { appendPinned, changePinned, removePinned } from '../gate/git-files.js';
import { lstat } from '../gate/look.js';
import { isTag } from '../git/refs.js';
import type { Workspace } from './open.js';

/** A line that starts with ^ belongs to the one before it. */
const withoutRefs = (packed: string, refs: ReadonlySet<string>): string =>
  packed
    .split(/(?<=\n)(?!\^)/)
    .filter((entry) => !refs.has(Buffer.from(/^\w+ (.*)/.exec(entry)?.[1] ?? '', 'latin1').toString()))
    .join('');

function requireNoClash(ref: string, names: readonly string[]): void {
  const other = names.find((name) => name.startsWith(`${ref}/`) || ref.startsWith(`${name}/`));
  if (other) throw new Error(`${other} exists, so ${ref} cannot be made`);
}

/** null deletes. It throws where a file cannot be written. */
export async function writeRefs(
  { repository: { commonDir }, refs, view }: Workspace,
  moves: ReadonlyMap<string, string | null>,
  message: string,
): Promise<void> {
  const deleted = new Set([...moves.keys()].filter((ref) => moves.get(ref) === null));
  const names = [...refs.keys()].filter((ref) => !deleted.has(ref));
  for (const [ref, oid] of moves) if (oid !== null && !refs.has(ref)) requireNoClash(ref, names);
  const keepsLogs = lstat(join(commonDir, 'logs')) !== undefined;
  const named = keepsLogs ? (await view(['var', 'GIT_COMMITTER_IDENT'])).stdout.trim() : '';
  const who = named || `rw <> ${Math.floor(Date.now() / 1000)} +0000`;

  const packed = join(commonDir, 'packed-refs');
  if (deleted.size > 0 && lstat(packed)) changePinned(packed, (text) => withoutRefs(text, deleted));
  for (const ref of deleted)
    for (const name of keepsLogs ? [ref, `logs/${ref}`] : [ref]) removePinned(join(commonDir, name));
  for (const [ref, oid] of moves) {
    if (oid === null) continue;
    changePinned(join(commonDir, ref), () => `${oid}\n`);
    const line = `${refs.get(ref) ?? '0'.repeat(oid.length)} ${oid} ${who}\t${message}\n`;
    if (keepsLogs && !isTag(ref)) appendPinned(join(commonDir, 'logs', ref), line);
  }
}
