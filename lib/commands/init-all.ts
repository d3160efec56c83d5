// rw init --all FOLDER

import { errorMessage, EXIT, UserError } from '../base/errors.js';
import { abbreviateHome, isWithin } from '../base/paths.js';
import { indent } from '../base/text.js';
import { expose } from '../gate/exposed.js';
import { realPath } from '../gate/look.js';
import { printWhole } from '../gate/show.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { repositoryAt, vouchedWorktrees, type Repository } from '../git/repository.js';
import { projectsBelow, untrustedUrls } from '../trust/find-repositories.js';
import { findTrust, repositoryHolds, type TrustChoices } from '../trust/repository.js';
import { trustAndHook, withdrawTrust } from './init-one.js';

/** A `.git` file or link can point anywhere, so it is accepted only if it leads into its own folder. */
function whyPassedOver(folder: string, repository: Repository): string | undefined {
  if (repository.commonDir === folder) return 'it is a bare repository';
  if (isWithin(repository.commonDir, folder)) return undefined;
  const [main, ...linked] = vouchedWorktrees(repository).map(({ worktree }) => worktree);
  return main && linked.includes(folder)
    ? `it is a worktree of ${abbreviateHome(main)}, whose trust it shares`
    : 'its git directory lies elsewhere. If you mean it, run rw init there';
}

/** An agent may have changed a trusted repository, and the user would miss that in a long list. */
async function whyNotAgain(repository: Repository): Promise<string | undefined> {
  if (!findTrust(repository)) return undefined;
  const config = await readWorkspaceConfig(repository);
  const hasChanged =
    repositoryHolds(repository, config).some(({ code }) => code === 'settings-changed') ||
    untrustedUrls(repository, config).length > 0;
  return hasChanged ? 'its remotes or settings have changed. Run rw init there' : undefined;
}

/** Resolves to whether it has trusted any. */
export async function initAll(typed: string, choices: TrustChoices, undo = false): Promise<boolean> {
  const folders = projectsBelow(typed);
  if (folders.length === 0) throw new UserError(`there is no repository below ${abbreviateHome(realPath(typed))}.`);
  expose(...folders);
  let hasTrusted = false;
  for (const folder of folders) {
    const name = abbreviateHome(folder);
    const repository = repositoryAt(folder);
    try {
      const why = repository
        ? (whyPassedOver(folder, repository) ?? (undo ? undefined : await whyNotAgain(repository)))
        : 'its .git is no repository';
      if (!repository || why) printWhole([`Passed over ${name}: ${why}.`]);
      else if (undo)
        printWhole([`${(await withdrawTrust(repository)).wasTrusted ? 'No longer' : 'Was not'} trusted: ${name}`]);
      else {
        printWhole([`Trusted ${name}`, ...indent(await trustAndHook(repository, choices))]);
        hasTrusted = true;
      }
    } catch (error) {
      printWhole([`Failed in ${name}: ${errorMessage(error)}`]);
      process.exitCode = EXIT.failed;
    }
  }
  return hasTrusted;
}
