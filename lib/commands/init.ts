import { EXIT, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { print, printWhole } from '../gate/show.js';
import { requireRepository, type Repository } from '../git/repository.js';
import { undoneLines } from '../install/undo.js';
import { findTrust } from '../trust/repository.js';
import { hasRunSetup } from '../user/set-up.js';
import { offerGrant } from './grant/offers.js';
import { initAll } from './init-all.js';
import { trustAndHook, withdrawTrust, type TrustOptions } from './init-one.js';
import { offerToTrustSubmodules } from './shared/submodules.js';
import { requireWritableHome } from './shared/terminal.js';

interface Options extends TrustOptions {
  all?: string;
  undo?: boolean;
}

async function undo(repository: Repository): Promise<void> {
  const { wasTrusted, restored } = await withdrawTrust(repository);
  print([
    wasTrusted
      ? 'This repository is no longer trusted: its pushes are still queued, and held.'
      : 'This repository was not trusted.',
    ...undoneLines(restored),
  ]);
}

function warnOfTrust(where: string): void {
  print([
    `Any agent that works ${where} can now get such a push out, even one whose network request you turned down.`,
    'To narrow that: rw init --only REF-GLOB, or rw config replay ask.',
    ...(hasRunSetup() ? [] : ['The wrappers and the prompt hook are not installed yet: run rw setup.']),
  ]);
}

export async function trustRepository(repository: Repository, options: TrustOptions): Promise<void> {
  printWhole([`Trusted ${abbreviateHome(repository.worktree)}.`, ...(await trustAndHook(repository, options))]);
  warnOfTrust('here');
  await offerToTrustSubmodules(repository, findTrust(repository)?.only ?? []);
}

export async function init(options: Options): Promise<void> {
  if (options.undo && (options.only ?? options.husky))
    throw new UserError('--undo takes neither --only nor --husky.', EXIT.usage);
  if (options.only?.includes('')) throw new UserError("--only needs a ref or a glob, such as 'agent/*'.", EXIT.usage);
  if (options.all !== undefined) {
    if (options.husky) throw new UserError('--husky changes files of a project. Run it in each one.', EXIT.usage);
    requireWritableHome('rw init');
    if (await initAll(options.all, options)) warnOfTrust('in these');
    return;
  }
  const repository = requireRepository('Change into one, or name a folder of them: rw init --all FOLDER.');
  requireWritableHome('rw init');
  if (options.undo) return undo(repository);
  await trustRepository(repository, options);
  await offerGrant(repository);
}
