import { homedir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../base/errors.js';
import { abbreviateHome, isWithin, lineage } from '../base/paths.js';
import { listWithTypes, lstat, realPath, stat } from '../gate/look.js';
import type { GitConfig } from '../git/config.js';
import { isVouched, repositoryAt, vouchedWorktrees, type Repository } from '../git/repository.js';
import { remoteUrls } from './remotes.js';
import { findTrust } from './repository.js';

/** A home folder that is kept in git makes no project of what lies below it. */
const holdsHome = (folder: string): boolean => isWithin(realPath(homedir()), folder);

/** Anything named .git counts, since a sandbox could spoil its repository to pass for a plain folder. */
const isProject = (folder: string): boolean =>
  !holdsHome(folder) && (lstat(join(folder, '.git')) !== undefined || repositoryAt(folder) !== undefined);

function projectsAt(folder: string): string[] {
  if (isProject(folder)) return [folder];
  return listWithTypes(folder)
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && entry.name !== 'node_modules')
    .map(({ name }) => join(folder, name))
    .sort()
    .flatMap(projectsAt);
}

/** The outermost repositories at or below a folder. What lies inside one, or behind a link, a sandbox may have made. */
export function projectsBelow(typed: string): string[] {
  const folder = realPath(typed);
  if (typed === '' || !stat(folder)?.isDirectory())
    throw new UserError(`"${typed}" is not a folder. Name the one that holds your repositories.`);
  const outer = lineage(folder).slice(1).find(isProject);
  if (outer) {
    throw new UserError(
      `${abbreviateHome(folder)} lies inside the repository ${abbreviateHome(outer)}, where a sandbox can make more. Run rw init in each one that you mean.`,
    );
  }
  return projectsAt(folder);
}

/** Any folder's `.git` can point at another checkout's git directory, to have rw trust that or write there. */
export function requireOwnGitDir(repository: Repository): void {
  const [owner] = vouchedWorktrees(repository);
  if (!owner || isVouched(repository)) return;
  throw new UserError(
    `this folder's .git points at the git directory of ${abbreviateHome(owner.worktree)}, which does not know it. Run the command there. If this is a worktree that you have moved, run git worktree repair first.`,
  );
}

/** The URLs that a trusted repository has got since it was trusted. */
export function untrustedUrls(repository: Repository, config: GitConfig): string[] {
  const trust = findTrust(repository);
  return trust ? remoteUrls(repository, config).flatMap(({ url }) => (trust.urls.includes(url) ? [] : url)) : [];
}
