// What rw init does to one repository.

import { relative } from 'node:path';
import { errorCode, errorMessage } from '../base/errors.js';
import { abbreviateHome, isWithin } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { lstat, readLink } from '../gate/look.js';
import type { GitConfig } from '../git/config.js';
import { hooksFolder } from '../git/hook.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { isVouched, type Repository } from '../git/repository.js';
import { adoptMovedHook, asideOf, initOwner, installPostCommit } from '../install/post-commit.js';
import { installHookFiles } from '../install/runtime.js';
import { undoChanges } from '../install/undo.js';
import { wordReason } from '../reasons/index.js';
import { listQueue } from '../replay/open.js';
import { requireOwnGitDir } from '../trust/find-repositories.js';
import { programHolds } from '../trust/programs.js';
import { findTrust, trustAsItIs } from '../trust/repository.js';
import { writeTrust } from '../trust/store.js';
import { exposedSettings, showSetting } from '../trust/transport-settings.js';

export interface TrustOptions {
  only?: string[];
  husky?: boolean;
}

async function addHook(repository: Repository, config: GitConfig, wantsHusky: boolean): Promise<string[]> {
  const { worktree } = repository;
  const nameOf = (file: string): string => (isWithin(file, worktree) ? relative(worktree, file) : abbreviateHome(file));
  try {
    const files = await installPostCommit(repository, config, wantsHusky);
    return [
      `Post-commit hook: ${files.map(nameOf).join(', ') || 'none, as core.hooksPath switches hooks off'}`,
      ...files.map(asideOf).flatMap((file) => (lstat(file) ? `It calls your own, which is now ${nameOf(file)}.` : [])),
    ];
  } catch (error) {
    if (errorCode(error) !== 'ELOOP' || wantsHusky) throw error;
    // The trust stands, and the prompt hook replays without this one.
    const folder = hooksFolder(repository, config);
    const why = readLink(folder)
      ? `${nameOf(folder)} is a link. To have one, name its folder with git config core.hooksPath, and run rw init again.`
      : errorMessage(error);
    return [`No post-commit hook: ${why}`];
  }
}

async function readyLines(repository: Repository): Promise<string[]> {
  const { verdicts } = await listQueue(repository);
  const ready = verdicts.filter(({ state }) => state === 'ready').map(({ entry }) => entry.summary);
  return ready.length > 0
    ? [`Queued already, and now ready to go out: ${shortList(ready, 3, '; ')}. See rw status.`]
    : [];
}

/** Resolves to lines on what the trust covers, and on what was changed. */
export async function trustAndHook(repository: Repository, options: TrustOptions): Promise<string[]> {
  requireOwnGitDir(repository);
  const config = await readWorkspaceConfig(repository);
  // Renewing trust must not widen it by accident.
  const only = options.only ?? findTrust(repository)?.only ?? [];
  const { urls } = await trustAsItIs(repository, config, { only });
  installHookFiles();
  const pushes = `Ordinary pushes${only.length > 0 ? ` of ${only.join(', ')}` : ''}`;
  return [
    ...(urls.length > 0 ? [] : ['It has no remote yet: add one, then run rw init again.']),
    ...urls.map((url) => `${pushes} now replay unasked to ${url}`),
    ...exposedSettings(repository, config).map((setting) => `  with ${showSetting(setting)}`),
    ...programHolds(repository, config).map((hold) => `But each push will wait for a yes: ${wordReason(hold)}.`),
    ...(await readyLines(repository)),
    ...(await addHook(repository, config, options.husky ?? false)),
  ];
}

export async function withdrawTrust(repository: Repository): Promise<{ wasTrusted: boolean; restored: string[] }> {
  const wasTrusted = findTrust(repository) !== undefined;
  if (wasTrusted) await writeTrust(repository.commonDir, null);
  if (isVouched(repository)) await adoptMovedHook(repository);
  return { wasTrusted, restored: await undoChanges((owner) => owner === initOwner(repository)) };
}
