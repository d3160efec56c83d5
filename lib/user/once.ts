import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { failureOf } from '../base/errors.js';
import { listFolder, lstat, remove } from '../base/files.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';

/** Longer than any entry is likely to wait. */
const KEPT_MS = 30 * 86_400_000;

/** True for the first process that asks with any of these keys. All of them then count as asked with. */
export function isFirstTime(...keys: string[]): boolean {
  const folder = join(stateDir(), 'said');
  mkdirSync(folder, { recursive: true });
  for (const file of listFolder(folder).map((name) => join(folder, name))) {
    if ((lstat(file)?.mtimeMs ?? Infinity) < Date.now() - KEPT_MS) remove(file);
  }
  const failures = keys.map((key) =>
    failureOf(() => closeSync(openSync(join(folder, sha256(key).slice(0, 32)), 'wx'))),
  );
  return failures.some((code) => code !== 'EEXIST');
}
