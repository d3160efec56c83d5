import { join } from 'node:path';
import { attempt, failureOf } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';
import { listFolder, lstat } from '../gate/look.js';
import { closeFile, makeFolder, openNewFile, remove } from '../gate/write.js';

/** Longer than any entry is likely to wait. */
const KEPT_MS = 30 * 86_400_000;

/** True for the first process that asks with any of these keys. All of them then count as asked with. */
export function isFirstTime(...keys: string[]): boolean {
  const folder = join(stateDir(), 'said');
  // In a sandbox nothing can be kept, and then every time is the first.
  attempt(() => makeFolder(folder));
  for (const file of listFolder(folder).map((name) => join(folder, name))) {
    if ((lstat(file)?.mtimeMs ?? Infinity) < Date.now() - KEPT_MS) attempt(() => remove(file));
  }
  const failures = keys.map((key) => failureOf(() => closeFile(openNewFile(join(folder, sha256(key).slice(0, 32))))));
  return failures.some((code) => code !== 'EEXIST');
}
