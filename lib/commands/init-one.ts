// What rw init does to one repository.

import { relative } from 'node:path';
import { errorCode, errorMessage } from '../base/errors.js';
import { abbreviateHome, isWithin } from '../base/paths.js';
import { moveCopies, pruneCopies } from '../fetch/prune.js';
import { lstat, readLink } from '../gate/look.js';
import type { GitConfig } from '../git/config.js';
import { hooksFolder } from '../git/hook.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { isVouched, type Repository } from '../git/repository.js';
import { adoptMovedHook, asideOf, CALL, initOwner, installPostCommit, postCommitFile } from '../install/post-commit.js';
import { installHookFiles } from '../install/runtime.js';
import { undoChanges } from '../install/undo.js';
import { queuedDigests } from '../queue/read.js';
import { wordReason } from '../reasons/index.js';
import { requireOwnGitDir } from '../trust/find-repositories.js';
import { findTrust, giveTrust, proposeTrust, repositoryHolds, type TrustChoices } from '../trust/repository.js';
import { writeTrust, type Trust } from '../trust/store.js';
import { exposedSettings, showSetting } from '../trust/transport-settings.js';
import { trustLines } from '../trust/wording.js';

export interface TrustOptions extends TrustChoices {
  husky?: boolean;
}

async function addHook(repository: Repository, config: GitConfig, wantsHusky: boolean): Promise<string[]> {
  const { worktree } = repository;
  const nameOf = (file: string): string => (isWithin(file, worktree) ? relative(worktree, file) : abbreviateHome(file));
  try {
    const files = await installPostCommit(repository, config, wantsHusky);
    if (files.length === 0 && hooksFolder(repository, config) !== '/dev/null')
      return [
        `No post-commit hook, which only autoPush needs: git tracks ${nameOf(postCommitFile(repository, config))}. To have one, commit this line in it:`,
        `  ${CALL}`,
      ];
    return [
      `Post-commit hook: ${files.map(nameOf).join(', ') || 'none, as core.hooksPath switches hooks off'}`,
      ...files.map(asideOf).flatMap((file) => (lstat(file) ? `It calls your own, which is now ${nameOf(file)}.` : [])),
    ];
  } catch (error) {
    if (errorCode(error) !== 'ELOOP' || wantsHusky) throw error;
    // The repository stays trusted: the prompt hook replays without a post-commit hook.
    const folder = hooksFolder(repository, config);
    const why = readLink(folder)
      ? `${nameOf(folder)} is a link. To have one, name its folder with git config core.hooksPath, and run rw init again.`
      : errorMessage(error);
    return [`No post-commit hook: ${why}`];
  }
}

/** All that a trust accepts. */
export function acceptedLines(repository: Repository, config: GitConfig, trust: Trust): string[] {
  return [
    ...trustLines(trust),
    ...exposedSettings(repository, config).map((setting) => `  with ${showSetting(setting)}`),
    ...trust.alternates.map((store) => `  with objects from ${store}`),
  ];
}

/** Resolves to lines on what the trust covers, and on what was changed. `shown` is the configuration that a question showed. */
export async function trustAndHook(
  repository: Repository,
  options: TrustOptions,
  shown?: GitConfig,
): Promise<string[]> {
  requireOwnGitDir(repository);
  const config = shown ?? (await readWorkspaceConfig(repository));
  const trust = proposeTrust(repository, config, options);
  await giveTrust(trust);
  installHookFiles();
  const isWaiting = queuedDigests(repository).some((digest) => trust.queuedBefore.includes(digest));
  return [
    ...acceptedLines(repository, config, trust),
    ...repositoryHolds(repository, config).map((hold) => `But each push will wait for a yes: ${wordReason(hold)}.`),
    ...(isWaiting ? ['No push that was queued before goes out unasked: rw-flush asks about those.'] : []),
    ...(await addHook(repository, config, options.husky ?? false)),
  ];
}

export async function withdrawTrust(repository: Repository): Promise<{ wasTrusted: boolean; restored: string[] }> {
  const wasTrusted = findTrust(repository) !== undefined;
  if (wasTrusted) await writeTrust(repository.commonDir, null);
  await moveCopies();
  await pruneCopies(repository.commonDir);
  if (isVouched(repository)) await adoptMovedHook(repository);
  return { wasTrusted, restored: await undoChanges((owner) => owner === initOwner(repository)) };
}
