// What has been said or asked already, so that nothing is repeated. A sandbox cannot write here, and has `queue/told.ts`.

import { join } from 'node:path';
import { attempt, failureOf } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';
import { listFolder, lstat } from '../gate/look.js';
import { closeFile, makeFolder, openNewFile, remove } from '../gate/write.js';

/** Longer than any entry is likely to wait. */
const KEPT_MS = 30 * 86_400_000;

const saidFolder = (): string => join(stateDir(), 'said');
const fileOf = (key: string): string => join(saidFolder(), sha256(key).slice(0, 32));

let hasSwept = false;

function forgetOld(): void {
  for (const file of hasSwept ? [] : listFolder(saidFolder()).map((name) => join(saidFolder(), name))) {
    if ((lstat(file)?.mtimeMs ?? Infinity) < Date.now() - KEPT_MS) attempt(() => remove(file));
  }
  hasSwept = true;
}

export const wasSaid = (key: string): boolean => lstat(fileOf(key)) !== undefined;

export const unsay = (key: string): void => remove(fileOf(key));

/** True for the first process that asks with any of these keys. All of them then count as asked with. */
export function isFirstTime(...keys: string[]): boolean {
  // In a sandbox nothing can be kept, and then every time is the first.
  attempt(() => makeFolder(saidFolder()));
  forgetOld();
  const failures = keys.map((key) => failureOf(() => closeFile(openNewFile(fileOf(key)))));
  return failures.some((code) => code !== 'EEXIST');
}
