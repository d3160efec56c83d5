import { groupBy, unique } from '../base/lists.js';
import { expose } from '../gate/exposed.js';
import { allWorktrees, findRepository, repositoryAt, workspaceFolders, type Repository } from '../git/repository.js';
import { allSubmodules } from '../git/submodules.js';
import { readTrusts } from '../trust/store.js';
import { visitedWorktrees } from './stored-verdicts.js';

const oneOfEach = (found: readonly Repository[]): Repository[] =>
  [...groupBy(found, ({ commonDir }) => [commonDir]).values()].flatMap((same) => same.slice(0, 1));

/** One for each git directory, the first of its worktrees that is named. The gate hears of each. */
export function repositoriesAt(worktrees: readonly string[]): Repository[] {
  const repositories = oneOfEach(unique(worktrees).flatMap((folder) => repositoryAt(folder) ?? []));
  for (const repository of repositories) expose(...workspaceFolders(repository));
  return repositories;
}

/** These and their submodules, each submodule before the repository whose pushes may wait for it. */
export function withSubmodules(repositories: readonly Repository[]): Repository[] {
  return oneOfEach(repositories.flatMap((one) => [...allWorktrees(one).flatMap(allSubmodules), one]));
}

export function trustedWorktrees(): string[] {
  // The git directory comes second, for a repository that was trusted from a linked worktree which is now gone.
  return readTrusts().flatMap(({ worktree, commonDir }) => [worktree, commonDir]);
}

/** The trusted ones, that of `here`, those in which a replay has seen a queue, and their submodules. */
export function knownRepositories(here: Repository | null = findRepository() ?? null): Repository[] {
  return withSubmodules(
    repositoriesAt([...trustedWorktrees(), ...(here ? [here.worktree] : []), ...visitedWorktrees()]),
  );
}
