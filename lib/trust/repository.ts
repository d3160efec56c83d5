import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { UserError } from '../base/errors.js';
import { configDir, isWithin } from '../base/paths.js';
import { realPath } from '../gate/look.js';
import type { GitConfig } from '../git/config.js';
import { vouchedWorktrees, type Repository } from '../git/repository.js';
import type { Hold } from '../reasons/holds.js';
import { programHolds } from './programs.js';
import { readTrusts, writeTrust, type Trust } from './store.js';
import { changedNames, fingerprintOf, publicPushUrls } from './transport-settings.js';

export function findTrust(repository: Repository): Trust | undefined {
  const trust = readTrusts().find(({ commonDir }) => commonDir === repository.commonDir);
  // Any folder can point its `.git` at a trusted repository. Only one that the repository points back at shares its trust.
  // A bare repository is its own, and so is the folder that holds it, as in the `.bare` layout.
  const owned = [
    trust?.worktree,
    repository.commonDir,
    dirname(repository.commonDir),
    ...vouchedWorktrees(repository).map(({ worktree }) => worktree),
  ];
  return owned.includes(repository.worktree) ? trust : undefined;
}

/** How the repository has departed from what the user trusted. These hold every push. */
export function repositoryHolds(repository: Repository, config: GitConfig, stores?: string[]): Hold[] {
  const trust = findTrust(repository);
  const holds: Hold[] = trust ? [] : [{ code: 'untrusted' }];
  const changed = trust ? changedNames(trust.fingerprint, fingerprintOf(repository, config, stores)) : [];
  if (changed.length > 0) holds.push({ code: 'settings-changed', names: changed });
  return [...holds, ...programHolds(repository, config)];
}

/** Trusts the repository with the URLs and settings of `config`, which is what the user has been shown. */
export async function trustAsItIs(
  repository: Repository,
  config: GitConfig,
  { only, stores }: { only: string[]; stores?: string[] },
): Promise<Trust> {
  const { commonDir, worktree } = repository;
  if ([homedir(), configDir()].some((folder) => isWithin(realPath(folder), worktree))) {
    throw new UserError(
      "this repository holds your home folder or rw's settings, so its agents could rewrite their own trust. Its pushes stay held; review them with rw-flush.",
    );
  }
  if (/\n/.test(commonDir + worktree)) throw new UserError('the path has a line break in it. Rename the folder.');
  // The first worktree that the git directory vouches for is the main one, which outlives the linked ones.
  const vouched = vouchedWorktrees(repository).map((other) => other.worktree);
  const [main = worktree] = vouched.includes(worktree) ? vouched : [];
  const trust = {
    commonDir,
    worktree: main,
    urls: publicPushUrls(repository, config),
    only,
    fingerprint: fingerprintOf(repository, config, stores),
  };
  await writeTrust(commonDir, trust);
  return trust;
}
