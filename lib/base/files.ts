import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt, failureOf } from './errors.js';
import { isWithin, lineage } from './paths.js';

const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY, X_OK } = fs.constants;

export function lstat(path: string): fs.Stats | undefined {
  return attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }));
}

export function listFolder(folder: string): string[] {
  return (fs.existsSync(folder) && attempt(() => fs.readdirSync(folder))) || [];
}

export const mayAccess = (path: string, mode: number): boolean => failureOf(() => fs.accessSync(path, mode)) === null;

export function isExecutable(path: string): boolean {
  const isFile = attempt(() => fs.statSync(path, { throwIfNoEntry: false })?.isFile());
  return isFile === true && mayAccess(path, X_OK);
}

/** Reads a file that sandboxed code may have planted: never through a link, never waiting on a FIFO. */
export function readPlainFile(path: string, limit: number): Buffer {
  if (!fs.lstatSync(path).isFile()) throw new Error('it is not a plain file');
  const fd = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  try {
    const stats = fs.fstatSync(fd);
    if (!stats.isFile()) throw new Error('it is not a plain file');
    if (stats.size > limit) throw new Error(`it is larger than the limit of ${limit / 2 ** 20} MiB`);
    return fs.readFileSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

export function readSmallText(path: string): string | undefined {
  return lstat(path) && attempt(() => readPlainFile(path, 2 ** 20).toString());
}

/** The first step from `root` down to `path` through which a write could land somewhere else. */
export function findLink(root: string, path: string): string | undefined {
  return lineage(path)
    .filter((step) => step !== root && isWithin(step, root))
    .findLast((step) => {
      const stats = lstat(step);
      return stats !== undefined && !stats.isDirectory() && (!stats.isFile() || stats.nlink > 1);
    });
}

export const TEMPORARY_SUFFIX = '.tmp';

/** Write, sync, rename: a kill or a full disk leaves the old file or the new one, never half of one. */
export function writeDurably(path: string, content: string | Buffer, mode = 0o644): void {
  const temporary = join(dirname(path), `.${basename(path)}.${Math.random().toString(36).slice(2)}${TEMPORARY_SUFFIX}`);
  fs.mkdirSync(dirname(path), { recursive: true });
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const fd = fs.openSync(temporary, 'wx', mode);
  try {
    fs.fchmodSync(fd, mode);
    fs.writeFileSync(fd, bytes);
    fs.fsyncSync(fd);
    fs.renameSync(temporary, path);
    attempt(() => renewTimes(fd, bytes, temporary));
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  } finally {
    fs.closeSync(fd);
  }
  syncFolder(dirname(path));
}

/**
 * The prompt hook finds news by modification time, and a renamed file has the time from before it could be seen. This
 * renews the file's time and then its folder's. It writes, as `utimes` would not use the file system's own clock.
 */
function renewTimes(fd: number, bytes: Buffer, spareName: string): void {
  fs.writeSync(fd, bytes, 0, Math.min(bytes.length, 1), 0);
  fs.closeSync(fs.openSync(spareName, 'wx'));
  fs.unlinkSync(spareName);
}

function syncFolder(folder: string): void {
  const fd = fs.openSync(folder, 'r');
  // Some file systems, such as WSL's view of Windows drives, cannot sync a folder.
  attempt(() => fs.fsyncSync(fd));
  fs.closeSync(fd);
}

/** Returns whether anything had to be written. */
export function writeIfChanged(path: string, content: string, mode?: number): boolean {
  if (readSmallText(path) === content) return false;
  writeDurably(path, content, mode);
  return true;
}

export function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true });
}
