// rw's copies of remotes. They lie with the user, where a sandbox can read them and cannot change them.

import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { stateDir } from '../../base/paths.js';
import { listFolder } from '../../gate/look.js';
import { remove, writeDurably } from '../../gate/write.js';
import { withLock } from '../../user/lock.js';
import { FORMAT_VERSION, readStored, Version } from '../../user/stored.js';

const Copy = v.object({
  version: Version,
  commonDir: v.string(),
  url: v.string(),
  fetchedAt: v.string(),
  /** The folder, beside this file, with the objects that the repository lacked. Null once it has them all. */
  objects: v.nullable(v.string()),
  /** The remote's branches, and the tags on them. */
  refs: v.record(v.string(), v.string()),
  /** The remote-tracking branches as they were just before. One that has changed since knows better than this copy. */
  tracked: v.record(v.string(), v.string()),
});
export type Copy = Omit<v.InferOutput<typeof Copy>, 'version'>;
type Key = Pick<Copy, 'commonDir' | 'url'>;

const COPY_FILE = 'copy.json';
const storeDir = (): string => join(stateDir(), 'fetched');
const nameOf = ({ commonDir, url }: Key): string => sha256(`${commonDir}\0${url}`).slice(0, 16);
export const folderOf = (key: Key): string => join(storeDir(), nameOf(key));

const readNamed = (name: string): Copy | undefined =>
  attempt(() => readStored(Copy, join(storeDir(), name, COPY_FILE)));

export const readCopy = (key: Key): Copy | undefined => readNamed(nameOf(key));

/** By the name of its folder. A folder that a killed fetch left has no copy. */
export const readCopies = (): Map<string, Copy | undefined> =>
  new Map(listFolder(storeDir()).map((name) => [name, readNamed(name)]));

/** Every change to a copy is made under its lock, so that a slow fetch holds up no push. */
export function withCopyLock<T>(key: Key | string, patienceMs: number, work: () => Promise<T>): Promise<T | 'busy'> {
  return withLock(`fetch-${typeof key === 'string' ? key : nameOf(key)}`, patienceMs, work);
}

/** The new objects must be in place. Whatever else lies in the folder then goes. */
export function writeCopy(copy: Copy): void {
  const file = join(folderOf(copy), COPY_FILE);
  writeDurably(file, `${JSON.stringify({ ...copy, version: FORMAT_VERSION })}\n`, 0o600);
  for (const name of listFolder(dirname(file)).filter((one) => one !== COPY_FILE && one !== copy.objects))
    remove(join(dirname(file), name));
}

export const removeCopy = (name: string): void => remove(join(storeDir(), name));
