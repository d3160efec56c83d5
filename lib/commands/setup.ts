import { AGENT_NAMES } from '../agents/index.js';
import { swallow } from '../base/debug.js';
import { attempt, errorMessage, EXIT, failureOf } from '../base/errors.js';
import { abbreviateHome, wrappersDir } from '../base/paths.js';
import { moveCopies } from '../fetch/prune.js';
import { print, printWhole, say } from '../gate/show.js';
import { recordRepository } from '../git/exposure.js';
import { readWorkspaceConfig } from '../git/inspect.js';
import { findRepository, repositoryAt, type Repository } from '../git/repository.js';
import { inspectHooks } from '../install/agent-hooks.js';
import { addBlock } from '../install/edit.js';
import { agentsOnMachine } from '../install/find-agents.js';
import { noteChange } from '../install/ledger.js';
import { installWrappers } from '../install/runtime.js';
import { startsRw, startupFiles } from '../install/shells.js';
import { userHooksFile } from '../install/user-hooks.js';
import { checkWrappable, findSupervisingShell, NO_SUPERVISING_SHELL } from '../install/wrappers.js';
import { moveNews } from '../queue/news.js';
import { keepResults } from '../queue/results.js';
import { knownRepositories } from '../replay/repositories.js';
import { requireOwnGitDir } from '../trust/find-repositories.js';
import { findTrust, proposeTrust } from '../trust/repository.js';
import { ALWAYS_HELD } from '../trust/wording.js';
import { rewriteLog, type LogEvent } from '../user/log.js';
import { recordShell } from '../user/record.js';
import { SETUP_OWNER } from '../user/set-up.js';
import { readSettings, writeSetting } from '../user/settings.js';
import { installForUser } from './agents.js';
import { offerGrant } from './grant/offers.js';
import { acceptedLines, trustAndHook } from './init-one.js';
import { FOR_RELEASES } from './init.js';
import { askForKey, isYes } from './shared/keys.js';
import { offerToTrustSubmodules } from './shared/submodules.js';
import { hasPersonAtTerminal, requireWritableHome } from './shared/terminal.js';

function withResultsMoved({ results, ...event }: LogEvent): LogEvent | undefined {
  const commonDir = results && repositoryAt(event.repository)?.commonDir;
  const hash = commonDir && keepResults(commonDir, results);
  return hash ? { ...event, kept: { commonDir, hash } } : undefined;
}

/** Takes the projects' content out of rw's shared folders. What cannot be moved stays, and still opens. */
async function moveToProjects(known: readonly Repository[]): Promise<void> {
  await moveCopies().catch(swallow);
  for (const repository of known) attempt(() => moveNews(repository));
  attempt(() => rewriteLog(withResultsMoved));
}

const agrees = async (question: string): Promise<boolean> =>
  hasPersonAtTerminal() && isYes(await askForKey(`${question} [y/N]`));

async function setUpShells(): Promise<void> {
  const changed: string[] = [];
  for (const { file, line } of await startupFiles()) {
    try {
      if (await addBlock(SETUP_OWNER, file, { body: [line], comment: 'hash', position: 'end', isAlwaysNoted: true }))
        changed.push(abbreviateHome(file));
    } catch (error) {
      // Some managers of dotfiles make them read-only, and the user has then pasted the line.
      if (startsRw(file)) {
        await noteChange(SETUP_OWNER, { type: 'pasted', file });
        continue;
      }
      say(
        `could not change ${abbreviateHome(file)}: ${errorMessage(error)}`,
        `add this line at its end yourself: ${line}`,
      );
      process.exitCode = EXIT.failed;
    }
  }
  print([changed.length > 0 ? `Added a marked block to ${changed.join(', ')}.` : 'No start-up file was changed.']);
}

/** Resolves to what is left to do. Hooks that the user has agreed to before are brought up to date unasked. */
async function setUpAgents(): Promise<string[]> {
  const found = agentsOnMachine();
  if (found.length === 0) return [`No agent was found. For yours: rw agents --user NAME (${AGENT_NAMES.join(', ')}).`];
  const lacking = found.filter((agent) => inspectHooks(agent, userHooksFile(agent)).hooks.length === 0);
  const titles = lacking.map(({ title }) => title).join(', ');
  const isDeclined =
    lacking.length > 0 &&
    !(await agrees(`Found ${titles}. Add rw's hooks to your own settings, for every repository?`));
  await installForUser(found.filter((agent) => !(isDeclined && lacking.includes(agent))));
  return isDeclined ? [`To add the hooks of ${titles}, for every repository: rw agents --user.`] : [];
}

async function offerTrust(repository: Repository | undefined): Promise<void> {
  if (!repository || findTrust(repository) || !hasPersonAtTerminal()) return;
  const name = abbreviateHome(repository.worktree);
  const config = await readWorkspaceConfig(repository);
  const trust = attempt(() => proposeTrust(repository, config));
  if (!trust?.pushUrls.length) return;
  const { key, offer, choices } = FOR_RELEASES;
  printWhole([
    '',
    `If you trust ${name}, its agents' routine pushes need no yes.`,
    ...acceptedLines(repository, config, trust),
    `Anything else still waits for you, and so does a push with ${ALWAYS_HELD}.`,
  ]);
  const answer = await askForKey(`Trust it? (${key} sends ${offer}) [y/N/${key}]`);
  if (answer !== key && !isYes(answer)) return;
  const shown = acceptedLines(repository, config, trust);
  const lines = await trustAndHook(repository, answer === key ? choices : { only: [] }, config);
  printWhole([`Trusted ${name}.`, ...lines.filter((line) => !shown.includes(line))]);
  await offerToTrustSubmodules(repository, findTrust(repository)?.only ?? []);
}

/** Only an agent's hook knows that a turn has ended. */
async function offerReplayAtTurnEnd(): Promise<void> {
  const hasHooks = agentsOnMachine().some((agent) => inspectHooks(agent, userHooksFile(agent)).hooks.length > 0);
  if (!hasHooks || readSettings().replay !== 'auto' || !hasPersonAtTerminal()) return;
  print([
    '',
    'In a repository that you trust, pushes to feature branches go out from your next shell.',
    'They can go as soon as the agent stops, unseen and under your name, and may then start CI.',
  ]);
  if (await agrees('Send them at the end of a turn? (rw config replay auto undoes that)'))
    await writeSetting('replay', 'turn');
}

export async function setup({ wrap = [] }: { wrap?: string[] }): Promise<void> {
  wrap.forEach(checkWrappable);
  requireWritableHome('rw setup');
  const known = attempt(() => knownRepositories(null)) ?? [];
  known.forEach(recordRepository);
  recordShell();
  await moveToProjects(known);
  const tools = installWrappers(wrap);
  print([`Wrapped ${tools.join(', ')} in ${abbreviateHome(wrappersDir())}.`]);
  if (!findSupervisingShell(process.platform)) say(NO_SUPERVISING_SHELL);
  await setUpShells();
  const leftToDo = await setUpAgents();
  const found = findRepository();
  const repository = found && failureOf(() => requireOwnGitDir(found)) === null ? found : undefined;
  await offerTrust(repository);
  await offerGrant(repository);
  await offerReplayAtTurnEnd();
  print([
    '',
    'Open tabs and running agents need a restart to see this.',
    ...leftToDo,
    `${repository && findTrust(repository) ? 'In any other repository, a' : 'A'} queued push waits for your yes until you trust the repository: rw init there, or rw init --all FOLDER.`,
    ...(readSettings().replay === 'auto'
      ? ['A routine push then goes out from your next shell. If you rarely open a terminal: rw config replay turn.']
      : []),
  ]);
  if (process.exitCode) say('the set-up is NOT complete. Mend what the rw: lines above name, and run rw setup again.');
}
