// Every change to a file. Each function takes its path from `writable.ts`, and acts through `pin.ts`.

import {
  closeSync,
  constants,
  copyFileSync,
  cpSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  mkdtempSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt, errorCode, failureOf, UserError } from '../base/errors.js';
import { abbreviateHome, stateDir } from '../base/paths.js';
import { isExposed, liesInExposedPlace } from './exposed.js';
import { listFolder, lstat } from './look.js';
import { atPath, isLink, makePinnedFolder } from './pin.js';
import { isAbandoned } from './processes.js';
import { readSmallText } from './read.js';
import { writableName, writablePath } from './writable.js';

const { COPYFILE_EXCL, COPYFILE_FICLONE, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDWR, O_WRONLY } = constants;

export const TEMPORARY_SUFFIX = '.tmp';

/** For what rw needs only while it runs. Whatever a killed rw has left there is removed by the next. */
export const ownTempDir = (): string => join(stateDir(), 'tmp');

export const makeFolder = (path: string, mode?: number): void => makePinnedFolder(writablePath(path), mode);

/** A new folder, whose name starts with this path. */
export function makeUniqueFolder(prefix: string): string {
  const target = writableName(prefix);
  return join(dirname(target), basename(atPath(target, (name) => mkdtempSync(name))));
}

/** `fs.rm` goes by paths, so a swapped link could redirect it. */
function removeTree(target: string): void {
  if (!liesInExposedPlace(target)) return rmSync(target, { recursive: true, force: true });
  const stats = lstat(target);
  if (stats?.isDirectory()) for (const name of listFolder(target)) removeTree(join(target, name));
  if (stats) atPath(target, (name) => (stats.isDirectory() ? rmdirSync(name) : rmSync(name, { force: true })));
}

export const remove = (path: string): void => removeTree(writableName(path));

export function removeFile(path: string): void {
  const target = writableName(path);
  if (lstat(target)) atPath(target, (name) => rmSync(name, { force: true }));
}

export function removeIfEmpty(folder: string): void {
  attempt(() => atPath(writableName(folder), (name) => rmdirSync(name)));
}

export function removeAbandoned(folder: string): void {
  for (const name of listFolder(folder).filter(isAbandoned)) attempt(() => remove(join(folder, name)));
}

/** Only one folder can be pinned, and that is the one written to. */
export function rename(from: string, to: string): void {
  const [source, target] = [writableName(from), writableName(to)];
  const isBeside = dirname(source) === dirname(target);
  atPath(target, (name) => renameSync(isBeside ? join(dirname(name), basename(source)) : source, name));
}

export const makeLink = (target: string, path: string): void =>
  atPath(writableName(path), (name) => symlinkSync(target, name));

/** For each name, a link in `folder` to the file of that name in `from`. */
export function makeLinks(from: string, folder: string, names: readonly string[]): void {
  const target = writablePath(folder);
  for (const name of names) symlinkSync(join(from, name), join(target, basename(name)));
}

/** Between rw's own folders, or inside a sandbox. */
export const copyFiles = (from: string, to: string): void => cpSync(from, writablePath(to), { recursive: true });

/** From one of rw's own folders into a project, where it appears whole. */
export function copyOut(from: string, to: string): void {
  const target = writableName(to);
  makePinnedFolder(dirname(target));
  atPath(target, (name) => replace(name, (draft) => copyFileSync(from, draft, COPYFILE_EXCL | COPYFILE_FICLONE)));
}

/** Fails with EEXIST if anything is there. The caller closes it. */
export const openNewFile = (path: string, mode = 0o600): number =>
  atPath(writableName(path), (name) => openSync(name, 'wx', mode));

export const closeFile = (fd: number): void => closeSync(fd);

/** A hard link is a link too, for whatever changes a file in place. */
function soleName(path: string): string {
  const target = writablePath(path);
  const stats = lstat(target);
  if (!stats || (stats.isFile() && stats.nlink === 1) || !isExposed(target)) return target;
  const problem = stats.isFile()
    ? 'has a second name (a hard link). Replace it with a copy'
    : 'is no plain file. Move it away';
  throw new UserError(`${abbreviateHome(path)} ${problem}.`);
}

/** `target` is from `soleName`. It is checked again once open, in case the file was swapped. */
function inPlace(target: string, flags: number, mode: number | undefined, write: (fd: number) => void): void {
  const fd = atPath(target, (name) => openSync(name, flags | O_NOFOLLOW | O_NONBLOCK, mode));
  try {
    if (fstatSync(fd).nlink > 1 && isExposed(target)) throw isLink(target);
    write(fd);
  } finally {
    closeSync(fd);
  }
}

/** For a file that need not outlast a crash, such as one in a scratch folder. */
export function writeQuickly(path: string, content: string | Buffer): void {
  inPlace(soleName(path), O_WRONLY | O_CREAT, undefined, (fd) => {
    ftruncateSync(fd);
    writeFileSync(fd, content);
  });
}

export function append(path: string, text: string, mode?: number): void {
  const target = soleName(path);
  makePinnedFolder(dirname(target));
  inPlace(target, O_WRONLY | O_CREAT | O_APPEND, mode, (fd) => writeFileSync(fd, text));
}

function temporaryFor(target: string, staging: string): string {
  const unique = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  return join(staging, `.${unique}.${basename(target)}${TEMPORARY_SUFFIX}`);
}

/** `write` makes a draft, which then takes the file's place. */
function replace(name: string, write: (draft: string) => void, staging = dirname(name)): string {
  const draft = temporaryFor(name, staging);
  try {
    write(draft);
    renameSync(draft, name);
    return draft;
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

function writeAndRename(
  target: string,
  bytes: Buffer,
  { mode, sync = true, staging }: { mode: number; sync?: boolean; staging?: string },
): void {
  if (staging) makeFolder(staging);
  makePinnedFolder(dirname(target));
  atPath(target, (name) => {
    let fd = -1;
    function write(draft: string): void {
      fd = openSync(draft, 'wx', mode);
      fchmodSync(fd, mode);
      writeFileSync(fd, bytes);
      if (sync) fsyncSync(fd);
    }
    try {
      const spareName = replace(name, write, staging);
      attempt(() => renewTimes(fd, bytes, spareName));
    } finally {
      if (fd >= 0) closeSync(fd);
    }
    if (sync) syncFolder(dirname(name));
  });
}

/**
 * The prompt hook finds news by modification time, and a renamed file has the time from before it could be seen. This
 * renews the file's time and then its folder's. It writes, as `utimes` would not use the file system's own clock.
 */
function renewTimes(fd: number, bytes: Buffer, spareName: string): void {
  writeSync(fd, bytes, 0, Math.min(bytes.length, 1), 0);
  closeSync(openSync(spareName, 'wx'));
  unlinkSync(spareName);
}

function syncFolder(folder: string): void {
  const fd = openSync(folder, 'r');
  // Some file systems, such as WSL's view of Windows drives, cannot sync a folder.
  attempt(() => fsyncSync(fd));
  closeSync(fd);
}

/**
 * Write, sync, rename: a kill or a full disk leaves the old file or the new one, never half of one. `sync: false` is for a
 * note that need not outlast a power cut, as a sync is slow on macOS.
 */
export function writeAtomically(path: string, content: string | Buffer, { mode = 0o644, sync = true } = {}): void {
  writeAndRename(writableName(path), Buffer.from(content), { mode, sync });
}

/** Returns whether anything had to be written. */
export function writeIfChanged(path: string, content: string, mode?: number): boolean {
  if (readSmallText(path) === content) return false;
  writeAtomically(path, content, { mode });
  return true;
}

/** The file grows first, so that a full disk shows before any of the old bytes is touched. */
function overwrite(fd: number, bytes: Buffer, oldSize: number): void {
  const writeFrom = (start: number, end: number): void => {
    for (let at = start; at < end;) at += writeSync(fd, bytes, at, end - at, at);
  };
  let size = oldSize;
  try {
    writeFrom(oldSize, bytes.length);
    fsyncSync(fd);
    writeFrom(0, Math.min(oldSize, bytes.length));
    size = bytes.length;
  } finally {
    ftruncateSync(fd, size);
  }
}

/** For a file of the user's. It keeps the file's mode and the user's own links, and leaves nothing beside it if killed. */
export function writeUserFile(path: string, bytes: Buffer, newMode = 0o644): void {
  const target = soleName(path);
  const stats = lstat(target);
  if (stats && stats.nlink > 1) return inPlace(target, O_RDWR, undefined, (fd) => overwrite(fd, bytes, stats.size));
  const mode = stats ? stats.mode & 0o7777 : newMode;
  removeAbandoned(ownTempDir());
  try {
    writeAndRename(target, bytes, { mode, staging: ownTempDir() });
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    writeAndRename(target, bytes, { mode });
  }
}

/** Replaces one of rw's own files of settings. conf takes a short write for a whole one, so it writes a draft. */
export async function writeSettingsFile(file: string, values: Record<string, unknown>): Promise<void> {
  const { default: Conf } = await import('conf');
  const target = writablePath(file);
  const draft = temporaryFor(target, dirname(target));
  const place = { cwd: dirname(draft), configName: basename(draft), fileExtension: '' };
  try {
    new Conf({ ...place, accessPropertiesByDotNotation: false }).store = values;
    if (!attempt((): unknown => JSON.parse(readFileSync(draft, 'utf8'))))
      throw Object.assign(new Error('the disk is full'), { code: 'ENOSPC' });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
  syncFolder(dirname(target));
}

// For the probes, which learn whether a sandbox denies something by trying it. They give the error code, or null.

export function tryToOpen(path: string, access: 'read' | 'write'): string | null {
  return failureOf(() => closeSync(openSync(path, (access === 'write' ? O_WRONLY : 0) | O_NONBLOCK)));
}

export function tryToCreateIn(folder: string): string | null {
  return failureOf(() => rmdirSync(mkdtempSync(join(folder, '.rw-probe-'))));
}
