import { unique } from '../base/lists.js';
import { allWorktrees, findRepository, repositoryAt, type Repository } from '../git/repository.js';
import { allSubmodules } from '../git/submodules.js';
import { readTrusts } from '../trust/store.js';
import { visitedWorktrees } from './stored-verdicts.js';

const oneOfEach = (found: readonly Repository[]): Repository[] =>
  found.filter((one, index) => found.findIndex(({ commonDir }) => commonDir === one.commonDir) === index);

/** One for each git directory, the first of its worktrees that is named. */
export function repositoriesAt(worktrees: readonly string[]): Repository[] {
  return oneOfEach(unique(worktrees).flatMap((folder) => repositoryAt(folder) ?? []));
}

/** These and their submodules, each submodule before the repository whose pushes may wait for it. */
export function withSubmodules(repositories: readonly Repository[]): Repository[] {
  return oneOfEach(repositories.flatMap((one) => [...allWorktrees(one).flatMap(allSubmodules), one]));
}

export function trustedWorktrees(): string[] {
  // The git directory comes second, for a repository that was trusted from a linked worktree which is now gone.
  return readTrusts().flatMap(({ worktree, commonDir }) => [worktree, commonDir]);
}

/** The trusted ones, this one, those in which a replay has seen a queue, and their submodules. */
export function knownRepositories(): Repository[] {
  const here = findRepository();
  return withSubmodules(
    repositoriesAt([...trustedWorktrees(), ...(here ? [here.worktree] : []), ...visitedWorktrees()]),
  );
}
