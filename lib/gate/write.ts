// Every change to a file. Each function takes its path from `writable.ts`.

import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt, errorCode, failureOf, UserError } from '../base/errors.js';
import { abbreviateHome, stateDir } from '../base/paths.js';
import { isExposed } from './exposed.js';
import { listFolder, lstat } from './look.js';
import { isAbandoned } from './processes.js';
import { readSmallText } from './read.js';
import { writableName, writablePath } from './writable.js';

const { O_APPEND, O_CREAT, O_NONBLOCK, O_WRONLY } = fs.constants;

export const TEMPORARY_SUFFIX = '.tmp';

/** For what rw needs only while it runs. Whatever a killed rw has left there is removed by the next. */
export const ownTempDir = (): string => join(stateDir(), 'tmp');

export function makeFolder(path: string, mode?: number): void {
  fs.mkdirSync(writablePath(path), { recursive: true, mode });
}

/** A new folder, whose name starts with this path. */
export const makeUniqueFolder = (prefix: string): string => fs.mkdtempSync(writableName(prefix));

export function remove(path: string): void {
  fs.rmSync(writableName(path), { recursive: true, force: true });
}

export function removeFile(path: string): void {
  fs.rmSync(writableName(path), { force: true });
}

export function removeIfEmpty(folder: string): void {
  attempt(() => fs.rmdirSync(writableName(folder)));
}

export function removeAbandoned(folder: string): void {
  for (const name of listFolder(folder).filter(isAbandoned)) attempt(() => remove(join(folder, name)));
}

export const rename = (from: string, to: string): void => fs.renameSync(writableName(from), writableName(to));

export const makeLink = (target: string, path: string): void => fs.symlinkSync(target, writableName(path));

export const copyFiles = (from: string, to: string): void => fs.cpSync(from, writablePath(to), { recursive: true });

/** Fails with EEXIST if anything is there. The caller closes it. */
export const openNewFile = (path: string, mode = 0o600): number => fs.openSync(writableName(path), 'wx', mode);

export const closeFile = (fd: number): void => fs.closeSync(fd);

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

/** For a file that need not outlast a crash, such as one in a scratch folder. */
export function writeQuickly(path: string, content: string | Buffer): void {
  fs.writeFileSync(soleName(path), content);
}

export function append(path: string, text: string, mode?: number): void {
  makeFolder(dirname(path));
  const fd = fs.openSync(soleName(path), O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK, mode);
  try {
    fs.writeFileSync(fd, text);
  } finally {
    fs.closeSync(fd);
  }
}

function writeAndRename(target: string, bytes: Buffer, mode: number, staging: string): void {
  const unique = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const temporary = join(staging, `.${unique}.${basename(target)}${TEMPORARY_SUFFIX}`);
  for (const folder of [staging, dirname(target)]) fs.mkdirSync(folder, { recursive: true });
  const fd = fs.openSync(temporary, 'wx', mode);
  try {
    fs.fchmodSync(fd, mode);
    fs.writeFileSync(fd, bytes);
    fs.fsyncSync(fd);
    fs.renameSync(temporary, target);
    attempt(() => renewTimes(fd, bytes, temporary));
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  } finally {
    fs.closeSync(fd);
  }
  syncFolder(dirname(target));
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

/** Write, sync, rename: a kill or a full disk leaves the old file or the new one, never half of one. */
export function writeDurably(path: string, content: string | Buffer, mode = 0o644): void {
  const target = writableName(path);
  writeAndRename(target, typeof content === 'string' ? Buffer.from(content) : content, mode, dirname(target));
}

/** Returns whether anything had to be written. */
export function writeIfChanged(path: string, content: string, mode?: number): boolean {
  if (readSmallText(path) === content) return false;
  writeDurably(path, content, mode);
  return true;
}

/** The file grows first, so that a full disk shows before any of the old bytes is touched. */
function writeInPlace(target: string, bytes: Buffer, oldSize: number): void {
  const fd = fs.openSync(target, 'r+');
  const writeFrom = (start: number, end: number): void => {
    for (let at = start; at < end;) at += fs.writeSync(fd, bytes, at, end - at, at);
  };
  let size = oldSize;
  try {
    writeFrom(oldSize, bytes.length);
    fs.fsyncSync(fd);
    writeFrom(0, Math.min(oldSize, bytes.length));
    size = bytes.length;
  } finally {
    fs.ftruncateSync(fd, size);
    fs.closeSync(fd);
  }
}

/** For a file of the user's. It keeps the file's mode and the user's own links, and leaves nothing beside it if killed. */
export function writeUserFile(path: string, bytes: Buffer, newMode = 0o644): void {
  const target = soleName(path);
  const stats = lstat(target);
  if (stats && stats.nlink > 1) return writeInPlace(target, bytes, stats.size);
  const mode = stats ? stats.mode & 0o7777 : newMode;
  removeAbandoned(ownTempDir());
  try {
    writeAndRename(target, bytes, mode, ownTempDir());
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    writeAndRename(target, bytes, mode, dirname(target));
  }
}

/** Replaces one of rw's own files of settings. */
export async function writeSettingsFile(file: string, values: Record<string, unknown>): Promise<void> {
  const { default: Conf } = await import('conf');
  writablePath(file);
  const deserialize = (text: string): Record<string, unknown> => JSON.parse(text.replace(/^\uFEFF/, ''));
  const place = { cwd: dirname(file), configName: basename(file, '.json') };
  new Conf({ ...place, deserialize, accessPropertiesByDotNotation: false }).store = values;
}

// For the probes, which learn whether a sandbox denies something by trying it. They give the error code, or null.

export function tryToOpen(path: string, access: 'read' | 'write'): string | null {
  return failureOf(() => fs.closeSync(fs.openSync(path, (access === 'write' ? O_WRONLY : 0) | O_NONBLOCK)));
}

export function tryToCreateIn(folder: string): string | null {
  return failureOf(() => fs.rmdirSync(fs.mkdtempSync(join(folder, '.rw-probe-'))));
}
