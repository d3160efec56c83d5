// What rw init does to one repository.

import { errorCode, errorMessage } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { readLink } from '../gate/look.js';
import { hooksFolder } from '../git/hook.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import type { Repository } from '../git/repository.js';
import { initOwner, installPostCommit } from '../install/post-commit.js';
import { installHookFiles } from '../install/runtime.js';
import { undoChanges } from '../install/undo.js';
import { requireOwnGitDir } from '../trust/find-repositories.js';
import { programHolds } from '../trust/programs.js';
import { findTrust, trustAsItIs } from '../trust/repository.js';
import { writeTrust } from '../trust/store.js';
import { exposedSettings, showSetting } from '../trust/transport-settings.js';

export interface TrustOptions {
  only?: string[];
  husky?: boolean;
}

/** Resolves to what the trust covers, in lines, and to the files that now hold the post-commit hook. */
export async function trustAndHook(
  repository: Repository,
  options: TrustOptions,
): Promise<{ details: string[]; hooks: string[]; hookProblem?: string }> {
  requireOwnGitDir(repository);
  const config = await readWorkspaceConfig(repository);
  // Renewing trust must not widen it by accident.
  const only = options.only ?? findTrust(repository)?.only ?? [];
  const { urls } = await trustAsItIs(repository, config, { only });
  installHookFiles();
  const pushes = `Ordinary pushes${only.length > 0 ? ` of ${only.join(', ')}` : ''}`;
  const details = [
    ...(urls.length > 0 ? [] : ['It has no remote yet: add one, then run rw init again.']),
    ...urls.map((url) => `${pushes} now replay unasked to ${url}`),
    ...exposedSettings(repository, config).map((setting) => `  with ${showSetting(setting)}`),
    ...programHolds(repository, config).map(({ reason }) => `But each push will wait for a yes: ${reason}.`),
  ];
  try {
    return { details, hooks: await installPostCommit(repository, config, options.husky ?? false) };
  } catch (error) {
    if (errorCode(error) !== 'ELOOP' || options.husky) throw error;
    // The trust stands, and the prompt hook replays without this one.
    const folder = hooksFolder(repository, config);
    const why = readLink(folder)
      ? `${abbreviateHome(folder)} is a link. To have one, name its folder with git config core.hooksPath, and run rw init again.`
      : errorMessage(error);
    return { details, hooks: [], hookProblem: `No post-commit hook: ${why}` };
  }
}

export async function withdrawTrust(repository: Repository): Promise<{ wasTrusted: boolean; restored: string[] }> {
  const wasTrusted = findTrust(repository) !== undefined;
  if (wasTrusted) await writeTrust(repository.commonDir, null);
  return { wasTrusted, restored: await undoChanges((owner) => owner === initOwner(repository)) };
}
