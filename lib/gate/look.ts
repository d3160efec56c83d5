// What may be asked about any path. None of it opens a file, so none of it can hang or leak a file's content.

import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt, failureOf } from '../base/errors.js';
import { isWithin, lineage } from '../base/paths.js';

export const { R_OK, W_OK } = fs.constants;
/** As many as the kernel follows. */
const LINK_LIMIT = 40;

export const exists = (path: string): boolean => fs.existsSync(path);

export function lstat(path: string): fs.Stats | undefined {
  return attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }));
}

export function stat(path: string): fs.Stats | undefined {
  return attempt(() => fs.statSync(path, { throwIfNoEntry: false }));
}

export function listFolder(folder: string): string[] {
  return (exists(folder) && attempt(() => fs.readdirSync(folder))) || [];
}

export function listWithTypes(folder: string): fs.Dirent[] {
  return attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}

export const mayAccess = (path: string, mode: number): boolean => failureOf(() => fs.accessSync(path, mode)) === null;

export const isExecutable = (path: string): boolean =>
  stat(path)?.isFile() === true && mayAccess(path, fs.constants.X_OK);

export function readLink(path: string): string | undefined {
  return lstat(path)?.isSymbolicLink() ? attempt(() => fs.readlinkSync(path)) : undefined;
}

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  const real = exists(absolute) ? attempt(() => fs.realpathSync.native(absolute)) : undefined;
  return real ?? (absolute === '/' ? absolute : join(realPath(dirname(absolute)), basename(absolute)));
}

/** Every link that opening the path would follow, and where it would end, even if nothing is there yet. */
export function follow(path: string): { links: string[]; end: string } {
  const links: string[] = [];
  const names = (path.startsWith('/') ? path : `${process.cwd()}/${path}`).split('/');
  let end = '/';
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
  return { links, end };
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
