import { EXIT, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { print, printWhole } from '../gate/show.js';
import type { GitConfig } from '../git/config.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { requireRepository, type Repository } from '../git/repository.js';
import { undoneLines } from '../install/undo.js';
import { requireOwnGitDir } from '../trust/find-repositories.js';
import { findTrust, giveTrust, proposeTrust } from '../trust/repository.js';
import { ALWAYS_HELD, trustLines } from '../trust/wording.js';
import { hasRunSetup } from '../user/set-up.js';
import { offerGrant } from './grant/offers.js';
import { initAll } from './init-all.js';
import { trustAndHook, withdrawTrust, type TrustOptions } from './init-one.js';
import { askForKey } from './shared/keys.js';
import { offerToTrustSubmodules } from './shared/submodules.js';
import { hasPersonAtTerminal, requireWritableHome } from './shared/terminal.js';

interface Options {
  all?: string;
  only?: string[];
  routine?: boolean;
  remote?: string;
  alternates?: boolean;
  husky?: boolean;
  undo?: boolean;
}

export const FOR_RELEASES = {
  key: 'r',
  offer: 'the default branch and tags too, for releases',
  choices: { only: ['*'] },
};

async function undo(repository: Repository): Promise<void> {
  const { wasTrusted, restored } = await withdrawTrust(repository);
  print([
    wasTrusted
      ? 'This repository is no longer trusted: its pushes are still queued, and held.'
      : 'This repository was not trusted.',
    ...undoneLines(restored),
  ]);
}

function sayWhatWaits(): void {
  print([
    `Every other push waits for your yes, and so does any with: ${ALWAYS_HELD}.`,
    ...(hasRunSetup() ? [] : ['The wrappers and the prompt hook are not installed yet: run rw setup.']),
  ]);
}

/** A y is not enough: someone who answers y to everything keeps the default. */
async function offerReleases(repository: Repository, config: GitConfig): Promise<void> {
  const { key, offer, choices } = FOR_RELEASES;
  if (!hasPersonAtTerminal()) return print([`To send ${offer}: rw init --only '*'.`]);
  if ((await askForKey(`Send ${offer}? Only the key ${key} allows that. [${key}/N]`)) !== key)
    return print(['The default branch and tags wait for your yes.']);
  const trust = proposeTrust(repository, config, choices);
  await giveTrust(trust);
  printWhole([...trustLines(trust).slice(0, 1), 'To take that back: rw init --routine.']);
}

async function trustRepository(repository: Repository, config: GitConfig, options: TrustOptions): Promise<void> {
  printWhole([`Trusted ${abbreviateHome(repository.worktree)}.`, ...(await trustAndHook(repository, options, config))]);
  sayWhatWaits();
  const trust = findTrust(repository);
  if (!options.only && trust?.only.length === 0 && trust.pushUrls.length > 0) await offerReleases(repository, config);
  await offerToTrustSubmodules(repository, findTrust(repository)?.only ?? []);
}

function checkOptions({ all, undo, only, routine, remote, alternates, husky }: Options): void {
  const refuse = (why: string): never => {
    throw new UserError(why, EXIT.usage);
  };
  if (undo && (only ?? routine ?? remote ?? alternates ?? husky) !== undefined)
    refuse('--undo takes no option but --all.');
  if (only && routine) refuse('give --only or --routine, not both.');
  if (only?.some((glob) => /^!?\s*$/.test(glob))) refuse("--only needs a ref or a glob, such as 'agent/*'.");
  if (only?.some((glob) => /\s/.test(glob)))
    refuse("a ref has no blank in it. Give each glob as a word of its own: --only 'a/*' 'b/*'.");
  if (all !== undefined && husky) refuse('--husky changes files of a project. Run it in each one.');
  if (all !== undefined && alternates) refuse('--alternates accepts what one repository borrows. Run it in each one.');
}

export async function init(options: Options): Promise<void> {
  checkOptions(options);
  const { all, remote, husky, alternates: acceptsAlternates } = options;
  const choices = { only: options.routine ? [] : options.only, remote, acceptsAlternates };
  if (all !== undefined) {
    requireWritableHome('rw init');
    if (await initAll(all, choices, options.undo)) sayWhatWaits();
    return;
  }
  const repository = requireRepository('Change into one, or name a folder of them: rw init --all FOLDER.');
  requireWritableHome('rw init');
  if (options.undo) return undo(repository);
  requireOwnGitDir(repository);
  await trustRepository(repository, await readWorkspaceConfig(repository), { ...choices, husky });
  await offerGrant(repository);
}
