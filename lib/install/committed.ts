// What git knows of a file that rw edits in a project.

import { relative } from 'node:path';
import { inspectingGit } from '../git/inspect.js';
import { findRepository, type Repository } from '../git/repository.js';

export async function isTracked(repository: Repository, file: string): Promise<boolean> {
  const name = relative(repository.worktree, file);
  return (await inspectingGit(repository)(['--literal-pathspecs', 'ls-files', '--', name])).stdout !== '';
}

/** The file in the last commit of the project that `owner` names. The user's own dotfiles are no such project. */
export async function committedText(file: string, owner: string): Promise<string | undefined> {
  const repository = findRepository(file);
  if (!repository || ![repository.worktree, repository.commonDir].some((one) => `${owner} `.includes(` ${one} `)))
    return undefined;
  const name = relative(repository.worktree, file);
  const { ok, stdout } = await inspectingGit(repository)(['cat-file', 'blob', `HEAD:${name}`]);
  return ok ? stdout : undefined;
}
