import type { Stats } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { attempt } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { isWithin, lineage } from '../base/paths.js';
import { exists, lstat, realPath, stat } from '../gate/look.js';
import { isPolicyError } from '../gate/network/types.js';
import { readSmallText } from '../gate/read.js';
import { tryToCreateIn, tryToOpen } from '../gate/write.js';

const READ_BIT = 4;
const WRITE_BIT = 2;

function nearestExisting(path: string): { path: string; stats: Stats } | undefined {
  for (const step of lineage(path)) {
    const stats = stat(step);
    if (stats) return { path: step, stats };
  }
  return undefined;
}

/** Where the mode bits say no, the refusal is the file's own and no sandbox's. */
function modeAllows(stats: Stats, bit: number): boolean {
  const shift = stats.uid === process.getuid?.() ? 6 : process.getgroups?.().includes(stats.gid) ? 3 : 0;
  return ((stats.mode >> shift) & bit) !== 0;
}

/** Really tries: `access` does not see Landlock. Changes no existing file. */
export function isWriteDenied(path: string): boolean {
  if (isPlaceholder(path)) return true;
  const found = nearestExisting(path);
  if (!found || !modeAllows(found.stats, WRITE_BIT)) return false;
  const code = found.stats.isDirectory()
    ? tryToCreateIn(found.path)
    : found.stats.isFile()
      ? tryToOpen(found.path, 'write')
      : null;
  return code === 'EROFS' || isPolicyError(code);
}

/** Linux's mount points, and for each whether it is empty by nature: a tmpfs, or /dev/null. */
function mounts(): { point: string; isEmpty: boolean }[] {
  const lines = (process.platform === 'linux' && readSmallText('/proc/self/mountinfo')?.split('\n')) || [];
  const unescape = (text: string): string =>
    text.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8)));
  return lines.map((line) => ({ point: unescape(line.split(' ')[4] ?? '-'), isEmpty: / - (dev)?tmpfs /.test(line) }));
}

/** A sandbox masks a name by mounting /dev/null on it, whether or not a file of that name exists outside. */
export const isPlaceholder = (path: string): boolean =>
  !path.startsWith('/dev/') && Boolean(lstat(path)?.isCharacterDevice());

export function placeholdersIn(folder: string): string[] {
  return unique(mounts().map(({ point }) => point)).filter((point) => isWithin(point, folder) && isPlaceholder(point));
}

/** ssh takes the home folder from the password file, where other tools take it from HOME. */
export const accountHome = (): string => attempt(() => userInfo().homedir) ?? homedir();

/** On Linux a sandbox hides a path in the home folder by mounting something empty over it. */
function isMaskedByMount(path: string): boolean {
  const last = mounts().findLast(({ point }) => isWithin(path, point));
  const isBelow = (home: string): boolean => last?.point !== home && isWithin(last?.point ?? '', home);
  return (
    isPlaceholder(path) ||
    (last !== undefined && last.isEmpty && [homedir(), accountHome()].map(realPath).some(isBelow))
  );
}

export function isReadDenied(path: string): boolean {
  if (isMaskedByMount(realPath(path))) return true;
  const found = nearestExisting(path);
  if (!found || !modeAllows(found.stats, READ_BIT)) return false;
  return (found.stats.isFile() || found.stats.isDirectory()) && isPolicyError(tryToOpen(path, 'read'));
}

export function isHomeReadOnly(): boolean {
  return exists(homedir()) && isWriteDenied(homedir());
}
