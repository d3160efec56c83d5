import { existsSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { attempt, UserError } from '../base/errors.js';
import { writeDurably } from '../base/files.js';
import { abbreviateHome, isWithin, realPath } from '../base/paths.js';

/** The file that a path leads to, even through a link whose target does not exist yet. */
export function targetOf(file: string, hops = 20): string {
  const link = attempt(() => readlinkSync(file));
  return link === undefined || hops === 0 ? realPath(file) : targetOf(resolve(realPath(dirname(file)), link), hops - 1);
}

/** A sandbox can plant a link in a worktree, to have rw write somewhere else. */
export function inWorktree(worktree: string, name: string): string {
  const target = targetOf(resolve(worktree, name));
  if (!isWithin(target, worktree) || isWithin(target, join(worktree, '.git'))) {
    throw new UserError(
      `${name} is a link that leads out of the project's files. Replace it with a plain file or folder.`,
    );
  }
  return target;
}

/** As Latin-1, so that every byte comes back as it was, whatever the file's encoding. */
export function readBytes(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  if (!statSync(file).isFile()) throw new UserError(`${abbreviateHome(file)} is not a plain file. Move it away.`);
  const bytes = readFileSync(file, 'latin1');
  if (bytes.includes('\0')) throw new UserError(`${abbreviateHome(file)} is not UTF-8 text. Save it as UTF-8.`);
  return bytes;
}

export const toBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** Keeps links, hard or symbolic, and the file's mode. */
export function writeBytes(file: string, bytes: string, newMode = 0o644): void {
  const target = targetOf(file);
  const stats = attempt(() => statSync(target));
  if (stats && stats.nlink > 1) writeFileSync(target, bytes, 'latin1');
  else writeDurably(target, Buffer.from(bytes, 'latin1'), stats ? stats.mode & 0o7777 : newMode);
}
