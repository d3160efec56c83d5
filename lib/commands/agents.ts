import { relative } from 'node:path';
import { AGENT_NAMES, AGENTS, requireAgent } from '../agents/index.js';
import type { Agent } from '../agents/types.js';
import { errorMessage, EXIT, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { indent } from '../base/text.js';
import { print, say } from '../gate/show.js';
import { requireRepository, type Repository } from '../git/repository.js';
import { situationAt } from '../git/situation.js';
import { agentOwner, isSetUpFor, writeAgentFiles } from '../install/agent-files.js';
import { inspectHooks } from '../install/agent-hooks.js';
import { agentsInProject, agentsOnMachine } from '../install/find-agents.js';
import { hooksInEffect } from '../install/in-effect.js';
import { addQuestion } from '../install/question.js';
import { installWrappers } from '../install/runtime.js';
import { undoChanges, undoneLines } from '../install/undo.js';
import { addUserHooks, userHooksFile, userOwner } from '../install/user-hooks.js';
import { requireOwnGitDir } from '../trust/find-repositories.js';
import { hasRunSetup } from '../user/set-up.js';
import { requireWritableHome } from './shared/terminal.js';

type Written = [name: string, outcome: string][];

/** One agent's broken settings do not keep the others from their hooks. */
async function installEach(chosen: readonly Agent[], write: (agent: Agent) => Promise<Written>): Promise<void> {
  for (const agent of chosen) {
    try {
      const files = await write(agent);
      const { obstacle } = await hooksInEffect(agent, situationAt());
      print([
        ...files.map(([name, outcome]) => `${agent.title}: ${outcome} ${name}`),
        ...indent([...(obstacle ? [`But ${obstacle.problem}: ${obstacle.cure}.`] : []), ...agent.notes]),
      ]);
    } catch (error) {
      say(`${agent.title}: ${errorMessage(error)}`);
      process.exitCode = EXIT.failed;
    }
  }
}

async function writeUserFiles(agent: Agent): Promise<Written> {
  const { question } = agent;
  const files = (await addUserHooks(agent)) ? [userHooksFile(agent)] : [];
  const notes: Written = [];
  try {
    if (question && (await addQuestion(agent, question)))
      files.push(userHooksFile(agent), question.serverFile(process.env));
  } catch (error) {
    // The hooks work without it.
    notes.push([errorMessage(error), 'a yes still needs a terminal:']);
  }
  const [hooks = abbreviateHome(userHooksFile(agent)), server] = unique(files).map(abbreviateHome);
  const names = server ? `${hooks}, and rw's MCP server to ${server}` : hooks;
  return [[names, files.length > 0 ? 'added hooks to' : 'up to date:'], ...notes];
}

export const installForUser = (chosen: readonly Agent[]): Promise<void> => installEach(chosen, writeUserFiles);

function teamNotes(chosen: readonly Agent[]): string[] {
  const covered = chosen.filter((agent) => inspectHooks(agent, userHooksFile(agent)).hooks.length > 0);
  const titles = covered.map(({ title }) => title).join(', ');
  return [
    'Commit these files, so that your teammates get them.',
    ...chosen.flatMap(({ hooks }) =>
      hooks.isLocal ? `But ${hooks.file} is yours alone, and git leaves it out: rw setup gives them those hooks.` : [],
    ),
    ...(titles ? [`You have hooks for every repository already (${titles}). With both, everything is said once.`] : []),
  ];
}

async function undoForUser(chosen: readonly Agent[]): Promise<void> {
  const restored = await undoChanges((owner) => chosen.map(userOwner).includes(owner));
  const lines = undoneLines(restored);
  if (!process.exitCode || lines.length > 0)
    print(lines.length > 0 ? lines : ["rw has no hooks in the user's settings."]);
}

async function undoForProject(chosen: readonly Agent[], repository: Repository): Promise<void> {
  const { worktree } = repository;
  const owners = chosen.map((agent) => agentOwner(agent, worktree));
  const restored = await undoChanges((owner) => owners.includes(owner));
  // Through a link, a file that has just lost its rule may be another agent's too.
  for (const other of AGENTS.filter((agent) => !chosen.includes(agent) && isSetUpFor(agent, worktree)))
    await writeAgentFiles(other, repository, situationAt());
  const lines = undoneLines(restored, (file) => relative(worktree, file));
  print(lines.length > 0 ? lines : ['rw agents has changed nothing here.']);
}

export async function agents(names: string[], options: { undo?: boolean; user?: boolean }): Promise<void> {
  const named = unique(names.map(requireAgent));
  const repository = options.user ? undefined : requireRepository('Change into one, or add --user for all of them.');
  requireWritableHome('rw agents');
  if (options.undo) {
    const chosen = named.length > 0 ? named : AGENTS;
    return repository ? undoForProject(chosen, repository) : undoForUser(chosen);
  }
  const chosen = named.length > 0 ? named : repository ? agentsInProject(repository.worktree) : agentsOnMachine();
  if (chosen.length === 0) {
    throw new UserError(
      `this ${repository ? 'repository' : 'machine'} shows no sign of an agent. Name yours: ${AGENT_NAMES.join(', ')}.`,
      EXIT.usage,
    );
  }
  if (repository) requireOwnGitDir(repository);
  installWrappers();
  if (repository) await installEach(chosen, (agent) => writeAgentFiles(agent, repository, situationAt()));
  else await installForUser(chosen);
  if (process.exitCode) return;
  print([
    ...(repository ? teamNotes(chosen) : []),
    hasRunSetup()
      ? 'Running agents need a restart to see this.'
      : 'Your shells do not have the wrappers or the prompt hook yet: run rw setup.',
  ]);
}
