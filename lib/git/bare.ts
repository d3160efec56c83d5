import { join } from 'node:path';
import { attempt } from '../base/errors.js';
import { readPlainFile } from '../gate/read.js';
import { makeFolder, writeQuickly } from '../gate/write.js';
import type { GitConfig } from './config.js';
import type { Repository } from './repository.js';

interface BareOptions {
  /** The repository whose hash function and `shallow` file the new one takes over. */
  like: { repository: Repository; config: GitConfig };
  borrow: readonly string[];
  extraConfig?: string;
}

/** Lays out a bare repository by hand: `git init` would cost a process and copy the user's template hooks. */
export function createBare(folder: string, { like, borrow, extraConfig = '' }: BareOptions): void {
  makeFolder(join(folder, 'objects/info'));
  makeFolder(join(folder, 'refs'));
  const format = like.config.get('extensions.objectformat') === 'sha256' ? '[extensions]\nobjectFormat = sha256\n' : '';
  writeQuickly(join(folder, 'config'), `[core]\nrepositoryFormatVersion = 1\nbare = true\n${format}${extraConfig}`);
  writeQuickly(join(folder, 'HEAD'), 'ref: refs/heads/rw/unborn\n');
  writeQuickly(join(folder, 'objects/info/alternates'), borrow.map((store) => `${store}\n`).join(''));
  const shallow = attempt(() => readPlainFile(join(like.repository.commonDir, 'shallow'), 2 ** 26));
  if (shallow) writeQuickly(join(folder, 'shallow'), shallow);
}

/** Replaces all refs of a repository made by `createBare`. One file write, however many there are. */
export function setRefs(folder: string, refs: readonly (readonly [name: string, oid: string])[]): void {
  writeQuickly(join(folder, 'packed-refs'), refs.map(([name, oid]) => `${oid} ${name}\n`).join(''));
}
