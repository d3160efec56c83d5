import { join } from 'node:path';
import type { Obstacle } from '../../agents/types.js';
import { isDisabled } from '../../base/disabled.js';
import { attempt } from '../../base/errors.js';
import { abbreviateHome, dataDir, wrappersDir } from '../../base/paths.js';
import { isExposed } from '../../gate/exposed.js';
import { exists, isExecutable } from '../../gate/look.js';
import { findProgram, findTool, holdsWrappers, pathFolders, recordedShell, whyNotFound } from '../../gate/programs.js';
import { learnWhatIsExposed } from '../../git/exposure.js';
import { hooksFolder } from '../../git/hook.js';
import { isTracked } from '../../install/committed.js';
import { readLedger } from '../../install/ledger.js';
import { callsRw, initOwner, postCommitFile } from '../../install/post-commit.js';
import { startsRw, startupFiles } from '../../install/shells.js';
import { readBytes } from '../../install/user-file.js';
import { findSupervisingShell, isOutdated, OUTDATED, wrappedTools } from '../../install/wrappers.js';
import { isSandboxed } from '../../probe/sandbox.js';
import { doubtOf } from '../../reasons/holds.js';
import { wordReason } from '../../reasons/index.js';
import { untrustedUrls } from '../../trust/find-repositories.js';
import { findTrust, repositoryHolds } from '../../trust/repository.js';
import { allowedRefs } from '../../trust/wording.js';
import { hasRunSetup, SETUP_OWNER } from '../../user/set-up.js';
import { readSettings } from '../../user/settings.js';
import { firstProblem, type Check, type CurrentRepository } from './check.js';

const SETUP = 'run rw setup';
const disabled = (): Obstacle | false => isDisabled() && { problem: 'RW_DISABLE is set', cure: 'unset RW_DISABLE' };

/** Some sandboxes show little of the home folder, and what cannot be seen is not missing. */
export function isHomeHidden(): boolean {
  const files = readLedger().changes.flatMap(({ owner, change }) =>
    owner === SETUP_OWNER && 'file' in change ? change.file : [],
  );
  return isSandboxed() && files.length > 0 && files.every((file) => attempt(() => readBytes(file)) === undefined);
}

function wrappersCheck(): Check {
  const tools = wrappedTools(pathFolders().find(holdsWrappers) ?? wrappersDir());
  const firstFolder = (tool: string): string => pathFolders().find((folder) => isExecutable(join(folder, tool))) ?? '';
  const bypassed = tools.filter((tool) => !holdsWrappers(firstFolder(tool)));
  const stale = tools.filter((tool) => !findTool(tool));
  return firstProblem(
    'wrappers',
    tools.join(', '),
    tools.length === 0 && { problem: 'not installed', cure: SETUP },
    isOutdated(wrappersDir()) && { problem: OUTDATED, cure: SETUP },
    disabled(),
    !findSupervisingShell(process.platform) && {
      problem: 'they need bash 5 or zsh, and only pass commands on until then',
      cure: `install bash 5 or zsh, and ${SETUP}`,
    },
    !pathFolders().some(holdsWrappers) && {
      problem: 'not on the PATH',
      cure: hasRunSetup() ? 'restart this shell or agent' : SETUP,
    },
    bypassed.length > 0 && {
      problem: `another ${bypassed.join(', ')} comes first on the PATH`,
      cure: "move rw's block to the end of your start-up file",
    },
    stale.length > 0 && { problem: `${stale.join(', ')} is no longer installed`, cure: SETUP },
  );
}

async function promptCheck(): Promise<Check> {
  if (isHomeHidden()) return firstProblem('prompt hook', 'installed; this sandbox hides the start-up files');
  const files = (await startupFiles()).map(({ file }) => file);
  const lacking = files.filter((file) => !startsRw(file));
  return firstProblem(
    'prompt hook',
    'in the start-up files',
    (lacking.length === files.length || !exists(join(dataDir(), 'launch'))) && {
      problem: 'not installed',
      cure: SETUP,
    },
    lacking.length > 0 && { problem: `missing from ${lacking.map(abbreviateHome).join(', ')}`, cure: SETUP },
    disabled(),
    !pathFolders().includes(wrappersDir()) && { problem: 'this shell has not read it', cure: 'open a new shell' },
  );
}

async function postCommitCheck({ repository, config }: CurrentRepository): Promise<Check> {
  const name = 'post-commit hook';
  if (hooksFolder(repository, config) === '/dev/null')
    return firstProblem(name, 'none, as core.hooksPath switches hooks off');
  if (callsRw(postCommitFile(repository, config)) && exists(join(dataDir(), 'launch'))) {
    return firstProblem(
      name,
      'installed',
      !isExecutable(join(hooksFolder(repository, config), 'post-commit')) && {
        problem: 'git does not run it here',
        cure: 'run npx husky, or make the post-commit hook executable',
      },
      disabled(),
    );
  }
  if (await isTracked(repository, postCommitFile(repository, config))) {
    const cure = 'add the line that rw init prints';
    const works = "none, as the project's own is committed, and only autoPush would need it";
    return firstProblem(name, works, readSettings().autoPush && { problem: 'autoPush needs it', cure });
  }
  // The answer `a` to a held push trusts the repository without it, and the prompt hook does the replaying.
  return firstProblem(
    name,
    'none, which only autoPush would need',
    readLedger().changes.some(({ owner }) => owner === initOwner(repository)) && {
      problem: 'it is gone',
      cure: 'run rw init',
    },
    readSettings().autoPush && { problem: 'not installed, and autoPush needs it', cure: 'run rw init' },
  );
}

/** What rw runs outside a sandbox, where that is not what this shell would run. */
function programsCheck(fault: string | undefined): Check {
  const names = ['git', 'ssh', 'gh', 'npm'].filter((name) => findTool(name));
  const missing = names.find((name) => !findProgram(name));
  const passedOver = names.map((name) => findTool(name) ?? '').find(isExposed);
  return firstProblem(
    'programs',
    `runs ${abbreviateHome(findProgram('git') ?? 'git')}`,
    fault !== undefined && {
      problem: `rw cannot tell what a sandbox may write, and prefers the system's programs (${fault.replace(/\.$/, '')})`,
      cure: 'mend that file',
    },
    !recordedShell() && !isHomeHidden() && { problem: 'no PATH is on record', cure: SETUP },
    missing !== undefined && {
      problem: `${missing} ${whyNotFound(missing)}`,
      cure: `do as the brackets say about ${missing}`,
    },
    passedOver !== undefined &&
      !isSandboxed() && {
        problem: `a sandbox can write ${abbreviateHome(passedOver)}, which this shell runs and rw does not`,
        cure: 'look at that file, or take its folder off the PATH',
      },
  );
}

function trustCheck({ repository, config }: CurrentRepository, fault: string | undefined): Check {
  const [hold] = repositoryHolds(repository, config, undefined, fault);
  const init = hold?.code === 'alternates' ? 'if you set that up, run rw init --alternates' : 'run rw init';
  const mend = hold?.code === 'program-not-found' ? `do as the brackets say about ${hold.name}` : 'change that setting';
  const cure = hold && doubtOf(hold) === 'exposed' ? `${mend}, or answer for each push in rw-flush` : init;
  const trust = findTrust(repository);
  const works =
    readSettings().replay === 'ask' || !trust
      ? 'trusted; pushes wait for rw-flush'
      : `sent unasked: ${allowedRefs(trust)}`;
  const [url] = untrustedUrls(repository, config);
  return firstProblem(
    'trust',
    works,
    hold && { problem: wordReason(hold), cure },
    url !== undefined && { problem: wordReason({ code: 'new-url', url }), cure: 'run rw init' },
    Boolean(trust?.urls.length && !trust.pushUrls.length) && {
      problem: wordReason({ code: 'no-push-remote' }),
      cure: 'run rw init --remote NAME',
    },
  );
}

/** Whether rw is really in effect. */
export async function installChecks(here: CurrentRepository | undefined): Promise<Check[]> {
  const fault = await learnWhatIsExposed(here?.repository);
  return [
    wrappersCheck(),
    await promptCheck(),
    programsCheck(fault),
    ...(here ? [await postCommitCheck(here), trustCheck(here, fault)] : []),
  ];
}
