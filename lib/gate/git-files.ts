// Changing git's own files, under git's own kind of lock, and through a pin.

import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { failureOf } from '../base/errors.js';
import { listFolder, lstat } from './look.js';
import { inFolder, isLink, makePinnedFolder } from './pin.js';
import { isAbandoned } from './processes.js';
import { writablePath } from './writable.js';

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;

/** `path` is taken as it stands, so a link anywhere in it is refused. */
function atFile<T>(path: string, work: (name: string) => T): T {
  writablePath(path);
  makePinnedFolder(dirname(path));
  return inFolder(dirname(path), () => work(basename(path)));
}

function withSoleFile<T>(name: string, flags: number, use: (fd: number) => T): T {
  const fd = openSync(name, flags | O_NOFOLLOW | O_NONBLOCK);
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile() || stats.nlink > 1) throw isLink(join(process.cwd(), name));
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

export function appendPinned(path: string, text: string): void {
  atFile(path, (name) => withSoleFile(name, O_WRONLY | O_CREAT | O_APPEND, (fd) => writeFileSync(fd, text)));
}

export const removePinned = (path: string): void => atFile(path, (name) => void failureOf(() => unlinkSync(name)));

/** It lies beside a lock for as long as rw holds that, so that the next rw knows one that a kill has left. */
const claimOf = (name: string, pid = String(process.pid)): string => `.rw-${pid}-${name}`;

function takeLock(name: string, mode: number): number {
  const lock = `${name}.lock`;
  const isLeft = (one: string): boolean => one === claimOf(name, /\d+/.exec(one)?.[0]) && isAbandoned(one);
  const left = lstat(lock) ? listFolder('.').filter(isLeft) : [];
  if (left.length > 0) for (const one of [lock, ...left]) unlinkSync(one);
  if (lstat(lock)) throw new Error(`${join(process.cwd(), lock)} exists, so another git seems to be running`);
  closeSync(openSync(claimOf(name), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK));
  return openSync(lock, 'wx', mode);
}

/** Replaces a file under git's own kind of lock. `change` gets its bytes, as latin1, and gives the new ones. */
export function changePinned(path: string, change: (text: string) => string): void {
  atFile(path, (name) => {
    // Git leaves a folder behind for a ref that once had others below it.
    failureOf(() => rmdirSync(name));
    const stats = lstat(name);
    const lock = takeLock(name, stats ? stats.mode & 0o666 : 0o666);
    try {
      const text = stats ? withSoleFile(name, O_RDONLY, (fd) => readFileSync(fd, 'latin1')) : '';
      writeFileSync(lock, change(text), 'latin1');
      renameSync(`${name}.lock`, name);
    } catch (error) {
      unlinkSync(`${name}.lock`);
      throw error;
    } finally {
      closeSync(lock);
      unlinkSync(claimOf(name));
    }
  });
}
