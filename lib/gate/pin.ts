// Working where a sandbox may still be at work. A check by path and then a write by path loses the race against a link.
// So the process enters the folder, makes sure of where it is, and then uses a bare name.

import { mkdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { attempt, errorCode, failureOf } from '../base/errors.js';
import { lineage } from '../base/paths.js';
import { liesInExposedPlace } from './exposed.js';
import { isSameName, lstat } from './look.js';

export const isLink = (path: string): Error => Object.assign(new Error(`${path} is a link`), { code: 'ELOOP' });

/** `folder` is a real path. `work` must not wait for anything. */
export function inFolder<T>(folder: string, work: () => T): T {
  const before = attempt(process.cwd) ?? '/';
  try {
    process.chdir(folder);
    if (!isSameName(process.cwd(), folder)) throw isLink(folder);
    return work();
  } catch (error) {
    const failure = error as NodeJS.ErrnoException;
    if (failure.path && !isAbsolute(failure.path)) {
      const path = join(folder, failure.path);
      Object.assign(failure, { path, message: failure.message.replace(`'${failure.path}'`, () => `'${path}'`) });
    }
    throw error;
  } finally {
    if (failureOf(() => process.chdir(before))) process.chdir('/');
  }
}

/** Gives `work` a name for the file that a swapped link cannot redirect. The folder above `path` is given by its real path. */
export function atPath<T>(path: string, work: (name: string) => T): T {
  const folder = dirname(path);
  return liesInExposedPlace(folder) ? inFolder(folder, () => work(basename(path))) : work(path);
}

/** Makes what is missing of this real path. */
export function makePinnedFolder(folder: string, mode?: number): void {
  const steps = lineage(folder);
  const missing = steps.findIndex((one) => lstat(one)?.isDirectory());
  for (const step of steps.slice(0, missing).reverse()) {
    try {
      atPath(step, (name) => mkdirSync(name, { mode }));
    } catch (error) {
      if (errorCode(error) !== 'EEXIST' || !lstat(step)?.isDirectory()) throw error;
    }
  }
}
