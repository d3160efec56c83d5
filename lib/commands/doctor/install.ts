import { join } from 'node:path';
import { isDisabled } from '../../base/disabled.js';
import { attempt } from '../../base/errors.js';
import { abbreviateHome, dataDir, wrappersDir } from '../../base/paths.js';
import { findTool, holdsWrappers, pathFolders } from '../../gate/environment.js';
import { isExecutable } from '../../gate/look.js';
import { hooksFolder } from '../../git/hook.js';
import { hasBlock } from '../../install/blocks.js';
import { callsRw, postCommitFile } from '../../install/post-commit.js';
import { startupFiles } from '../../install/shells.js';
import { readBytes } from '../../install/user-file.js';
import { findSupervisingShell, NO_SUPERVISING_SHELL, wrappedTools } from '../../install/wrappers.js';
import { repositoryHolds } from '../../trust/repository.js';
import { firstProblem, type Check, type Here } from './check.js';

const disabled = (): string | false => isDisabled() && 'RW_DISABLE is set';

function wrappersCheck(): Check {
  const tools = wrappedTools(pathFolders().find(holdsWrappers) ?? wrappersDir());
  const firstFolder = (tool: string): string => pathFolders().find((folder) => isExecutable(join(folder, tool))) ?? '';
  const bypassed = tools.filter((tool) => !holdsWrappers(firstFolder(tool)));
  const stale = tools.filter((tool) => !findTool(tool));
  return firstProblem(
    'wrappers',
    tools.join(', '),
    tools.length === 0 && 'not installed: run rw setup',
    disabled(),
    !findSupervisingShell(process.platform) && NO_SUPERVISING_SHELL,
    !pathFolders().some(holdsWrappers) && 'not on the PATH: restart this shell or agent',
    bypassed.length > 0 &&
      `another ${bypassed.join(', ')} comes first on the PATH: move rw's block to the end of your start-up file`,
    stale.length > 0 && `${stale.join(', ')} is no longer installed: run rw setup`,
  );
}

async function promptCheck(): Promise<Check> {
  const files = (await startupFiles()).map(({ file }) => file);
  const lacking = files.filter((file) => !hasBlock(attempt(() => readBytes(file)) ?? ''));
  return firstProblem(
    'prompt hook',
    'in the start-up files',
    (lacking.length === files.length || !isExecutable(join(dataDir(), 'launch'))) && 'not installed: run rw setup',
    lacking.length > 0 && `missing from ${lacking.map(abbreviateHome).join(', ')}: run rw setup`,
    disabled(),
    !pathFolders().includes(wrappersDir()) && 'this shell has not read it: open a new one',
  );
}

function repositoryChecks({ repository, config }: Here): Check[] {
  const [hold] = repositoryHolds(repository, config);
  const isInstalled = callsRw(postCommitFile(repository, config)) && isExecutable(join(dataDir(), 'post-commit'));
  return [
    firstProblem(
      'post-commit hook',
      'installed',
      !isInstalled && 'not installed: run rw init',
      !isExecutable(join(hooksFolder(repository, config), 'post-commit')) &&
        'git does not run it here: run npx husky, or make it executable',
      disabled(),
    ),
    firstProblem('trust', 'ordinary pushes replay unasked', hold && `${hold.reason}: run rw init`),
  ];
}

/** Whether rw is really in effect. */
export async function installChecks(here: Here | undefined): Promise<Check[]> {
  return [wrappersCheck(), await promptCheck(), ...(here ? repositoryChecks(here) : [])];
}
