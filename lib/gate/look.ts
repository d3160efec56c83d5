// What may be asked about any path. None of it opens a file, so none of it can hang or leak a file's content.

import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  type Dirent,
  type Stats,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, failureOf } from '../base/errors.js';
import { isWithin, lineage } from '../base/paths.js';

export const { R_OK, W_OK } = constants;
/** As many as the kernel follows. */
const LINK_LIMIT = 40;

export const exists = (path: string): boolean => existsSync(path);

export function lstat(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function stat(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

export function listFolder(folder: string): string[] {
  return (exists(folder) && attempt(() => readdirSync(folder))) || [];
}

export function listWithTypes(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export const mayAccess = (path: string, mode: number): boolean => failureOf(() => accessSync(path, mode)) === null;

export const isExecutable = (path: string): boolean => stat(path)?.isFile() === true && mayAccess(path, constants.X_OK);

export function readLink(path: string): string | undefined {
  return lstat(path)?.isSymbolicLink() ? attempt(() => readlinkSync(path)) : undefined;
}

const existingRealPath = (path: string): string | undefined =>
  exists(path) ? attempt(() => realpathSync.native(path)) : undefined;

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  return (
    existingRealPath(absolute) ?? (absolute === '/' ? absolute : join(realPath(dirname(absolute)), basename(absolute)))
  );
}

/** A disk may ignore letter case, and the form of an accent. */
export const isSameName = (one: string, other: string): boolean =>
  one.normalize().toLowerCase() === other.normalize().toLowerCase();

/** Every link that opening the path would follow, and the real path where it would end, even if nothing is there yet. */
export function follow(path: string): { links: string[]; end: string } {
  const links: string[] = [];
  const absolute = path.startsWith('/') ? path : `${process.cwd()}/${path}`;
  // A part that is its own real path has no link in it, and most paths are so to their end.
  let end = lineage(absolute).find((part) => existingRealPath(part) === part) ?? '/';
  if (end === absolute) return { links, end };
  const names = absolute.slice(end.length).split('/');
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(end, name);
    const target = name !== '' && links.length < LINK_LIMIT ? readLink(next) : undefined;
    if (target === undefined) end = next;
    else {
      links.push(next);
      names.unshift(...target.split('/'));
      if (target.startsWith('/')) end = '/';
    }
  }
  // The real path has the disk's own spelling. If it differs by more, a link has come since the walk.
  const real = realPath(end);
  return { links, end: isSameName(real, end) ? real : end };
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
