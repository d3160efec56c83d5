import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../base/errors.js';
import { isWithin, lineage } from '../base/paths.js';
import { listFolder, lstat, realPath } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';

/** All real paths. In a bare repository `worktree` is the git directory. */
export interface Repository {
  worktree: string;
  gitDir: string;
  commonDir: string;
}

function readPointer(file: string, prefix = ''): string | undefined {
  const text = readSmallText(file);
  return text?.startsWith(prefix) ? realPath(resolve(dirname(file), text.slice(prefix.length).trimEnd())) : undefined;
}

function isGitDir(folder: string): boolean {
  return Boolean(lstat(join(folder, 'HEAD')) && (lstat(join(folder, 'objects')) ?? lstat(join(folder, 'commondir'))));
}

export function repositoryOf(worktree: string, gitDir: string): Repository {
  // Only a linked worktree has a common directory. A `commondir` file anywhere else was planted to redirect git.
  const owner = dirname(dirname(gitDir));
  const isLinked = basename(dirname(gitDir)) === 'worktrees' && readPointer(join(gitDir, 'commondir')) === owner;
  return { worktree, gitDir, commonDir: isLinked ? owner : gitDir };
}

/** The repository whose top is exactly this folder. */
export function repositoryAt(folder: string): Repository | undefined {
  const dotGit = join(folder, '.git');
  const found = lstat(dotGit);
  const gitDir = !found ? realPath(folder) : found.isFile() ? readPointer(dotGit, 'gitdir: ') : realPath(dotGit);
  if (!gitDir || !isGitDir(gitDir)) return undefined;
  const isInsideDotGit = !found && basename(gitDir) === '.git';
  return repositoryOf(isInsideDotGit ? dirname(gitDir) : realPath(folder), gitDir);
}

/** Finds the repository without running git, whose answer the workspace's configuration could change. */
export function findRepository(from: string = process.cwd()): Repository | undefined {
  for (const folder of lineage(realPath(from))) {
    const repository = repositoryAt(folder);
    if (repository) return repository;
  }
  return undefined;
}

export function requireRepository(cure = 'Change into one first.'): Repository {
  const repository = findRepository();
  if (!repository) throw new UserError(`this folder is not in a git repository. ${cure}`);
  return repository;
}

/** The worktrees that the git directory itself vouches for: each must point back at it. */
export function vouchedWorktrees({ commonDir }: Repository): Repository[] {
  const linked = listFolder(join(commonDir, 'worktrees')).flatMap((name) => {
    const dotGit = readPointer(join(commonDir, 'worktrees', name, 'gitdir'));
    return dotGit ? [dirname(dotGit)] : [];
  });
  return [...(basename(commonDir) === '.git' ? [dirname(commonDir)] : []), ...linked]
    .flatMap((folder) => repositoryAt(folder) ?? [])
    .filter((other) => other.commonDir === commonDir);
}

/** This worktree first, then the others. */
export function allWorktrees(repository: Repository): Repository[] {
  return [repository, ...vouchedWorktrees(repository).filter((other) => other.worktree !== repository.worktree)];
}

/** Every folder of the repository that sandboxed code may have written to. */
export function workspaceFolders(repository: Repository): string[] {
  return [repository.commonDir, ...allWorktrees(repository).map((other) => other.worktree)];
}

/**
 * Whether the git directory is this worktree's own. Any folder can point its `.git` at another repository, so the
 * directory must lie in the worktree, point back at it, or be that of a submodule of a repository around it.
 */
export function isVouched(repository: Repository): boolean {
  const { worktree, commonDir } = repository;
  if (isWithin(commonDir, worktree) || vouchedWorktrees(repository).some((other) => other.worktree === worktree))
    return true;
  const outer = worktree === '/' ? undefined : findRepository(dirname(worktree));
  return outer !== undefined && isWithin(commonDir, join(outer.gitDir, 'modules')) && isVouched(outer);
}
