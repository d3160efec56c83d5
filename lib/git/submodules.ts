import { dirname, join, relative } from 'node:path';
import { isWithin } from '../base/paths.js';
import { readSmallText } from '../gate/read.js';
import { findRepository, isVouched, repositoryAt, type Repository } from './repository.js';

export interface Submodule {
  /** From the top of the worktree around it. */
  path: string;
  repository: Repository;
}

/** The submodules that are checked out in this worktree. It runs no git: every flush asks, and most find no such file. */
export function submodulesOf({ worktree }: Repository): Submodule[] {
  const text = readSmallText(join(worktree, '.gitmodules')) ?? '';
  const found = [...text.matchAll(/^[ \t]*path[ \t]*=(.*)/gim)].flatMap(([, value = '']) => {
    const repository = repositoryAt(join(worktree, value.trim().replace(/^"(.*)"$/, '$1')));
    const isInside = repository && repository.worktree !== worktree && isWithin(repository.worktree, worktree);
    return isInside && isVouched(repository) ? [[relative(worktree, repository.worktree), repository] as const] : [];
  });
  return [...new Map(found)].map(([path, repository]) => ({ path, repository }));
}

/** At any depth, each one before the repository around it. */
export function allSubmodules(repository: Repository): Repository[] {
  return submodulesOf(repository).flatMap((one) => [...allSubmodules(one.repository), one.repository]);
}

export function superprojectOf({ worktree }: Repository): Repository | undefined {
  const outer = worktree === '/' ? undefined : findRepository(dirname(worktree));
  return outer && submodulesOf(outer).some(({ repository }) => repository.worktree === worktree) ? outer : undefined;
}
