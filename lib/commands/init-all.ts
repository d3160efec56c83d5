// rw init --all FOLDER

import { errorMessage, EXIT, UserError } from '../base/errors.js';
import { abbreviateHome, isWithin } from '../base/paths.js';
import { indent } from '../base/text.js';
import { expose } from '../gate/exposed.js';
import { realPath } from '../gate/look.js';
import { printWhole } from '../gate/show.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { repositoryAt, vouchedWorktrees, type Repository } from '../git/repository.js';
import { projectsBelow } from '../trust/find-repositories.js';
import { findTrust, repositoryHolds } from '../trust/repository.js';
import { publicPushUrls } from '../trust/transport-settings.js';
import { trustAndHook, withdrawTrust } from './init-one.js';

/** A `.git` file or link can point anywhere, and so speaks only for a git directory in its own folder. */
function whyPassedOver(folder: string, repository: Repository): string | undefined {
  if (repository.commonDir === folder) return 'it is a bare repository';
  if (isWithin(repository.commonDir, folder)) return undefined;
  const [main, ...linked] = vouchedWorktrees(repository).map(({ worktree }) => worktree);
  return main && linked.includes(folder)
    ? `it is a worktree of ${abbreviateHome(main)}, whose trust it shares`
    : 'its git directory lies elsewhere. If you mean it, run rw init there';
}

async function trustOne(repository: Repository, only: string[] | undefined): Promise<string[]> {
  const name = abbreviateHome(repository.worktree);
  if (findTrust(repository)) {
    // Its agents have had time to change it, and a long list is no place to notice that.
    const config = await readWorkspaceConfig(repository);
    const isNewUrl = (url: string): boolean => !findTrust(repository)?.urls.includes(url);
    const hasChanged =
      repositoryHolds(repository, config).some(({ doubt }) => doubt === 'changed') ||
      publicPushUrls(repository, config).some(isNewUrl);
    if (hasChanged) return [`Passed over ${name}: its remotes or settings have changed. Run rw init there.`];
  }
  return [`Trusted ${name}`, ...indent(await trustAndHook(repository, { only }))];
}

/** Resolves to whether any repository is trusted now. */
export async function initAll(typed: string, { only, undo }: { only?: string[]; undo?: boolean }): Promise<boolean> {
  const folders = projectsBelow(typed);
  if (folders.length === 0) throw new UserError(`there is no repository below ${abbreviateHome(realPath(typed))}.`);
  expose(...folders);
  for (const folder of folders) {
    const name = abbreviateHome(folder);
    const repository = repositoryAt(folder);
    const why = repository ? whyPassedOver(folder, repository) : 'its .git is no repository';
    try {
      if (!repository || why) printWhole([`Passed over ${name}: ${why}.`]);
      else if (!undo) printWhole(await trustOne(repository, only));
      else printWhole([`${(await withdrawTrust(repository)).wasTrusted ? 'No longer' : 'Was not'} trusted: ${name}`]);
    } catch (error) {
      printWhole([`Failed in ${name}: ${errorMessage(error)}`]);
      process.exitCode = EXIT.failed;
    }
  }
  return folders.flatMap((folder) => repositoryAt(folder) ?? []).some(findTrust);
}
