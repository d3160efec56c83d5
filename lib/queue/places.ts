import { basename, dirname, join } from 'node:path';
import { errorCode, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { findLink, listFolder, lstat } from '../gate/look.js';
import { writeIfChanged } from '../gate/write.js';
import { allWorktrees, type Repository } from '../git/repository.js';

/** rw's folder inside a repository. It holds `queue/` and `denials/`. */
export interface QueuePlace {
  folder: string;
  /** Set where the folder lies in a working tree, so that a commit could have brought its files. */
  worktree?: Repository;
}

const inGitDir = (repository: Repository): QueuePlace => ({ folder: join(repository.commonDir, 'rw') });
const inWorktree = (worktree: Repository): QueuePlace => ({ folder: join(worktree.worktree, '.rw'), worktree });

export function readablePlaces(repository: Repository): QueuePlace[] {
  return [inGitDir(repository), ...allWorktrees(repository).map(inWorktree)];
}

export function isBehindLink({ folder }: QueuePlace, name: string): boolean {
  return findLink(dirname(folder), join(folder, name)) !== undefined;
}

export function jsonFiles({ folder }: QueuePlace, name: string): string[] {
  if (!lstat(folder)) return [];
  return listFolder(join(folder, name))
    .filter((file) => file.endsWith('.json'))
    .map((file) => join(folder, name, file));
}

/** In the git directory: a copy of each entry that lies in a working tree, where `git clean` could take it. */
const KEPT = 'kept';
const ENTRY_FOLDERS = ['queue', 'dropped', 'delivered', 'replaced'];

export const copyOf = (repository: Repository, file: string): string =>
  join(inGitDir(repository).folder, KEPT, basename(file));

export function isCopied(repository: Repository, file: string): boolean {
  const [entry, copy] = [lstat(file), lstat(copyOf(repository, file))];
  return entry !== undefined && copy !== undefined && copy.size === entry.size && copy.ctimeMs >= entry.ctimeMs;
}

/** Whether an entry in this worktree lacks its copy, or has left the queue and still has one. */
export function hasStaleCopies(repository: Repository): boolean {
  const [queued = [], ...departed] = ENTRY_FOLDERS.map((name) => jsonFiles(inWorktree(repository), name));
  return (
    queued.some((file) => !isCopied(repository, file)) ||
    departed.flat().some((file) => lstat(copyOf(repository, file)))
  );
}

/** Copies whose originals were deleted, as by `git clean`. They take the originals' place. */
export function survivors(repository: Repository): string[] {
  const copies = jsonFiles(inGitDir(repository), KEPT);
  if (copies.length === 0 || isBehindLink(inGitDir(repository), KEPT)) return [];
  const present = readablePlaces(repository).flatMap((place) => ENTRY_FOLDERS.flatMap((one) => jsonFiles(place, one)));
  const names = new Set(present.map((file) => basename(file)));
  return copies.filter((file) => !names.has(basename(file)));
}

export function queueFiles(repository: Repository): string[] {
  return [...readablePlaces(repository).flatMap((place) => jsonFiles(place, 'queue')), ...survivors(repository)];
}

export const hasQueueFiles = (repository: Repository): boolean => queueFiles(repository).length > 0;

/** Calls `write` with a folder called `name`: in the git directory, or failing that in the working tree. */
export function writeSomewhere<T>(repository: Repository, name: string, write: (folder: string) => T): T {
  const failures: string[] = [];
  for (const place of [inGitDir(repository), inWorktree(repository)]) {
    try {
      if (isBehindLink(place, name)) throw Object.assign(new Error('a link is in the way'), { code: 'ELOOP' });
      if (place.worktree) writeIfChanged(join(place.folder, '.gitignore'), '*\n');
      return write(join(place.folder, name));
    } catch (error) {
      if (!errorCode(error)) throw error;
      failures.push(errorCode(error));
    }
  }
  const isFull = failures.includes('ENOSPC') || failures.includes('EDQUOT');
  throw new UserError(isFull ? 'the disk is full' : `the repository cannot be written to (${unique(failures)})`);
}

export function attachmentOf(entryFile: string): string {
  return entryFile.replace(/\.json$/, '.tgz');
}
