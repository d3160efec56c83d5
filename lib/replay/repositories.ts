import { unique } from '../base/lists.js';
import { findRepository, repositoryAt, type Repository } from '../git/repository.js';
import { readTrusts } from '../trust/store.js';
import { visitedWorktrees } from './stored-verdicts.js';

/** One for each git directory, the first of its worktrees that is named. */
export function repositoriesAt(worktrees: readonly string[]): Repository[] {
  const found = unique(worktrees).flatMap((folder) => repositoryAt(folder) ?? []);
  return found.filter((one, index) => found.findIndex(({ commonDir }) => commonDir === one.commonDir) === index);
}

export function trustedWorktrees(): string[] {
  // The git directory comes second, for a repository that was trusted from a linked worktree which is now gone.
  return readTrusts().flatMap(({ worktree, commonDir }) => [worktree, commonDir]);
}

/** The trusted ones, this one, and those in which a replay has seen a queue. */
export function knownRepositories(): Repository[] {
  const here = findRepository();
  return repositoriesAt([...trustedWorktrees(), ...(here ? [here.worktree] : []), ...visitedWorktrees()]);
}
