import { basename } from 'node:path';
import { age, commandLine } from '../base/text.js';
import { repositoryAt } from '../git/repository.js';
import { superprojectOf } from '../git/submodules.js';
import { changeInto } from '../reasons/cures.js';
import { isLiftedByInit, type Hold } from '../reasons/holds.js';
import { explain } from '../reasons/index.js';
import type { Copy } from './store.js';

/** An agent hears of a submodule while it stands in the repository around it. */
export function asSubmodule(worktree: string): string | undefined {
  const repository = repositoryAt(worktree);
  return repository && superprojectOf(repository) && worktree;
}

/** Gemini CLI lets a line write to the git directory only if it runs git too. */
export const readCommand = (remote: string, worktree: string): string =>
  `${changeInto(asSubmodule(worktree))}${commandLine(['rw', 'fetch', remote])} && git status -sb`;

export function copyLine(remote: string, worktree: string, copy: Copy | undefined): string {
  return copy
    ? `rw has a copy of ${remote}, made ${age(copy.fetchedAt)}. To read it: ${readCommand(remote, worktree)}.`
    : `rw has no copy of ${remote} yet${asSubmodule(worktree) ? ` for the submodule ${basename(worktree)}` : ''}.`;
}

/** Why rw does not fetch, and the cure where there is one. */
export function whyNotFetched(holds: readonly Hold[]): string {
  return `${explain(holds, 1)}${holds.every(isLiftedByInit) ? ' (the user can run rw init)' : ''}`;
}
