import { basename } from 'node:path';
import { age, commandLine } from '../../base/text.js';
import { repositoryAt } from '../../git/repository.js';
import { superprojectOf } from '../../git/submodules.js';
import { explainHolds, type Hold } from '../../trust/holds.js';
import type { Copy } from './store.js';

/** An agent hears of a submodule while it stands in the repository around it. */
export function intoSubmodule(worktree: string): string {
  const repository = repositoryAt(worktree);
  return repository && superprojectOf(repository) ? `${commandLine(['cd', worktree])} && ` : '';
}

export const fetchCommand = (remote: string, worktree: string): string =>
  intoSubmodule(worktree) + commandLine(['rw', 'fetch', remote]);

/** Gemini CLI lets a line write to the git directory only if it runs git too. */
export const readCommand = (remote: string, worktree: string): string =>
  `${fetchCommand(remote, worktree)} && git status -sb`;

export function copyLine(remote: string, worktree: string, copy: Copy | undefined): string {
  return copy
    ? `rw has a copy of ${remote}, made ${age(copy.fetchedAt)}. To read it: ${readCommand(remote, worktree)}.`
    : `rw has no copy of ${remote} yet${intoSubmodule(worktree) && ` for the submodule ${basename(worktree)}`}.`;
}

/** Why rw does not fetch, and the cure where there is one. */
export function whyNotFetched(holds: readonly Hold[]): string {
  const isAboutTrust = holds.every(({ doubt }) => doubt === 'untrusted' || doubt === 'changed');
  return `${explainHolds(holds, 1)}${isAboutTrust ? ' (the user can run rw init)' : ''}`;
}
