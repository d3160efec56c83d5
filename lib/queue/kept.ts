// Where the git directory is read-only, a sandbox queues in the working tree, and only there can it drop or renew an
// entry. So the entry stays, and whatever sees it from outside puts a copy into the git directory.

import { basename, dirname, join } from 'node:path';
import { attempt } from '../base/errors.js';
import { lstat, mayAccess, W_OK } from '../gate/look.js';
import { readPlainFile } from '../gate/read.js';
import { removeFile, writeAtomically } from '../gate/write.js';
import { findRepository, type Repository } from '../git/repository.js';
import { ATTACHMENT_SIZE_LIMIT, ENTRY_SIZE_LIMIT } from './entry.js';
import { attachmentOf, copyOf, isCopied } from './places.js';

export function copyEntry(file: string, target: string): void {
  if (lstat(attachmentOf(file)))
    writeAtomically(attachmentOf(target), readPlainFile(attachmentOf(file), ATTACHMENT_SIZE_LIMIT));
  writeAtomically(target, readPlainFile(file, ENTRY_SIZE_LIMIT));
}

/** `file` is an entry, in the queue or on its way out. One that is queued again by now keeps its copy. */
export function forgetCopy(file: string): void {
  const repository = findRepository(dirname(file));
  const queued = join(dirname(dirname(file)), 'queue', basename(file));
  const copy = repository && copyOf(repository, file);
  if (!copy || !lstat(copy) || (queued !== file && lstat(queued))) return;
  for (const one of [copy, attachmentOf(copy)]) attempt(() => removeFile(one));
}

export function keepCopy(repository: Repository, file: string): void {
  if (isCopied(repository, file) || !mayAccess(repository.commonDir, W_OK)) return;
  attempt(() => copyEntry(file, copyOf(repository, file)));
  // A replay may have delivered it meanwhile.
  if (!lstat(file)) forgetCopy(file);
}
