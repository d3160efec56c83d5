// rw's copies of a repository's remotes. They lie in its git directory, so a sandbox may have changed them.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';
import { listFolder, lstat } from '../gate/look.js';
import { copyOut, remove, writeAtomically } from '../gate/write.js';
import { isFullRefName, OBJECT_ID } from '../git/refs.js';
import { withLock } from '../user/lock.js';
import { FORMAT_VERSION, readStored, Version } from '../user/stored.js';

const Refs = v.record(v.pipe(v.string(), v.check(isFullRefName)), v.pipe(v.string(), v.regex(OBJECT_ID)));
const Stored = v.object({
  version: Version,
  commonDir: v.string(),
  url: v.string(),
  fetchedAt: v.pipe(v.string(), v.isoTimestamp()),
  /** The folder, beside this file, with the objects that the repository lacked. Null once it has them all. */
  objects: v.nullable(v.pipe(v.string(), v.regex(/^objects-\d+$/))),
  /** The remote's branches, and the tags on them. */
  refs: Refs,
  /** The remote-tracking branches as they were just before. One that has changed since knows better than this copy. */
  tracked: Refs,
});
export type Copy = Omit<v.InferOutput<typeof Stored>, 'version'> & { folder: string };
type Key = Pick<Copy, 'commonDir' | 'url'>;

const COPY_FILE = 'copy.json';
const nameOf = ({ commonDir, url }: Key): string => sha256(`${commonDir}\0${url}`).slice(0, 16);
export const storeOf = (commonDir: string): string => join(commonDir, 'rw/fetched');
/** Where copies lay before they moved to their repositories. */
export const sharedStore = (): string => join(stateDir(), 'fetched');
export const folderOf = (key: Key): string => join(storeOf(key.commonDir), nameOf(key));

/** A folder that a killed fetch left has none. */
export function copyIn(folder: string): Copy | undefined {
  const stored = attempt(() => readStored(Stored, join(folder, COPY_FILE)));
  return stored && { ...stored, folder };
}

export function readCopy(key: Key): Copy | undefined {
  const copy = copyIn(folderOf(key)) ?? copyIn(join(sharedStore(), nameOf(key)));
  return copy && { ...copy, ...key };
}

/** Every change to a copy is made under its lock, so that a slow fetch holds up no push. */
export function withCopyLock<T>(key: Key | string, patienceMs: number, work: () => Promise<T>): Promise<T | 'busy'> {
  return withLock(`fetch-${typeof key === 'string' ? key : nameOf(key)}`, patienceMs, work);
}

/** `source` is a folder of rw's own with the new objects. Whatever else lies in the copy's folder then goes. */
export function writeCopy(copy: Omit<Copy, 'folder'>, source?: string): void {
  const folder = folderOf(copy);
  if (source && copy.objects) {
    for (const part of listFolder(source).filter((name) => name !== 'info' && lstat(join(source, name))?.isDirectory()))
      for (const name of listFolder(join(source, part)))
        copyOut(join(source, part, name), join(folder, copy.objects, part, name));
  }
  const text = JSON.stringify({ ...copy, folder: undefined, version: FORMAT_VERSION });
  writeAtomically(join(folder, COPY_FILE), `${text}\n`, { mode: 0o600 });
  for (const name of listFolder(folder).filter((one) => one !== COPY_FILE && one !== copy.objects))
    remove(join(folder, name));
}
