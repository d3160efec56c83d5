// Writing where a sandbox may still be at work. A check by path and then a write by path loses the race against a link.
// So the process enters the folder, makes sure of where it is, and then uses bare names, none of which it follows.

import {
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { attempt, failureOf } from '../base/errors.js';
import { listFolder, lstat } from './look.js';
import { isAbandoned } from './processes.js';
import { writablePath } from './writable.js';

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;

const isLink = (path: string): Error => new Error(`${path} is a link`);

/** A disk may ignore letter case, and the form of an accent. */
const isSameName = (one: string, other: string): boolean =>
  one.normalize().toLowerCase() === other.normalize().toLowerCase();

function enter(name: string, expected: string): void {
  process.chdir(name);
  if (!isSameName(process.cwd(), expected)) throw isLink(expected);
}

/** `root` is a real path. The folders below it are made. `work` gets the file's bare name, and must not wait for anything. */
function atFile<T>(root: string, path: string, work: (name: string) => T): T {
  const before = attempt(process.cwd) ?? '/';
  let folder = root;
  writablePath(root);
  try {
    enter(root, root);
    for (const name of relative(root, dirname(path)).split('/').filter(Boolean)) {
      failureOf(() => mkdirSync(name));
      enter(name, (folder = join(folder, name)));
    }
    return work(basename(path));
  } finally {
    if (failureOf(() => process.chdir(before))) process.chdir('/');
  }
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

export function appendPinned(root: string, path: string, text: string): void {
  atFile(root, path, (name) => withSoleFile(name, O_WRONLY | O_CREAT | O_APPEND, (fd) => writeFileSync(fd, text)));
}

export const removePinned = (root: string, path: string): void =>
  atFile(root, path, (name) => void failureOf(() => unlinkSync(name)));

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
export function changePinned(root: string, path: string, change: (text: string) => string): void {
  atFile(root, path, (name) => {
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
