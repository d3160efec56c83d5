import { relative } from 'node:path';
import { EXIT, UserError } from '../base/errors.js';
import { abbreviateHome, isWithin, wrappersDir } from '../base/paths.js';
import { exists } from '../gate/look.js';
import { print, printWhole } from '../gate/show.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { requireRepository, type Repository } from '../git/repository.js';
import { initOwner, installPostCommit } from '../install/post-commit.js';
import { installHookFiles } from '../install/runtime.js';
import { undoChanges } from '../install/undo.js';
import { programHolds } from '../trust/programs.js';
import { findTrust, trustAsItIs } from '../trust/repository.js';
import { writeTrust } from '../trust/store.js';
import { exposedSettings, showSetting } from '../trust/transport-settings.js';
import { requireWritableHome } from './shared/terminal.js';

interface Options {
  only?: string[];
  husky?: boolean;
  undo?: boolean;
}

async function undo(repository: Repository): Promise<void> {
  const wasTrusted = findTrust(repository) !== undefined;
  if (wasTrusted) await writeTrust(repository.commonDir, null);
  const restored = await undoChanges((owner) => owner === initOwner(repository));
  print([
    wasTrusted
      ? 'This repository is no longer trusted: its pushes are still queued, and held.'
      : 'This repository was not trusted.',
    ...restored.map((file) => `Restored ${abbreviateHome(file)}.`),
  ]);
}

export async function init(options: Options): Promise<void> {
  if (options.undo && (options.only ?? options.husky)) throw new UserError('--undo takes no other option.', EXIT.usage);
  if (options.only?.includes('')) throw new UserError("--only needs a ref or a glob, such as 'agent/*'.", EXIT.usage);
  const repository = requireRepository();
  requireWritableHome('rw init');
  if (options.undo) return undo(repository);

  const { worktree } = repository;
  const config = await readWorkspaceConfig(repository);
  // Renewing trust must not widen it by accident.
  const only = options.only ?? findTrust(repository)?.only ?? [];
  const { urls } = await trustAsItIs(repository, config, { only });
  installHookFiles();
  const hooks = await installPostCommit(repository, config, options.husky ?? false);
  printWhole([
    `Trusted ${abbreviateHome(worktree)}.`,
    urls.length > 0
      ? `Ordinary pushes${only.length > 0 ? ` of ${only.join(', ')}` : ''} now replay unasked to:`
      : 'It has no remote yet: add one, then run rw init again.',
    ...urls.map((url) => `  ${url}`),
    ...exposedSettings(repository, config).map((setting) => `  with ${showSetting(setting)}`),
    ...programHolds(repository, config).map(({ reason }) => `But each push will wait for a yes: ${reason}.`),
    `Post-commit hook: ${hooks.map((file) => (isWithin(file, worktree) ? relative(worktree, file) : abbreviateHome(file))).join(', ') || 'none, as core.hooksPath switches hooks off'}`,
    'Any agent that works here can now get such a push out, even one whose network request you turned down.',
    'To narrow that: rw init --only REF-GLOB, or rw config replay ask.',
    ...(exists(wrappersDir()) ? [] : ['The wrappers and the prompt hook are not installed yet: run rw setup.']),
  ]);
}
