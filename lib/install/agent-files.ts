import { join } from 'node:path';
import { AGENTS } from '../agents/index.js';
import { teamRule } from '../agents/rule.js';
import type { Agent, Situation } from '../agents/types.js';
import { groupBy } from '../base/lists.js';
import { follow } from '../gate/look.js';
import { ruleFileAt } from '../gate/writable.js';
import type { Repository } from '../git/repository.js';
import { addAgentHooks } from './agent-hooks.js';
import { addBlock } from './edit.js';
import { excludeFromGit } from './exclude.js';
import { ownersIn, readLedger } from './ledger.js';
import { inWorktree } from './user-file.js';

export const agentOwner = (agent: Agent, worktree: string): string => `agents ${agent.name} ${worktree}`;

export const isSetUpFor = (agent: Agent, worktree: string): boolean =>
  ownersIn(readLedger()).includes(agentOwner(agent, worktree));

/** For each real file, the agents whose rule goes there. */
async function readersByFile(situation: Situation): Promise<Map<string, Agent[]>> {
  const files = new Map(
    await Promise.all(AGENTS.map(async (agent) => [agent, await agent.ruleFiles(situation)] as const)),
  );
  return groupBy(AGENTS, (agent) =>
    (files.get(agent) ?? []).map(({ path }) => follow(join(situation.project, path)).end),
  );
}

/** Resolves to each file's name in the worktree, and what became of it. */
export async function writeAgentFiles(
  agent: Agent,
  repository: Repository,
  situation: Situation,
): Promise<[name: string, outcome: string][]> {
  const { project } = situation;
  const owner = agentOwner(agent, project);
  const readers = await readersByFile(situation);
  const written: [string, string][] = [];
  const note = (name: string, hasChanged: boolean): void =>
    void written.push([name, hasChanged ? 'wrote' : 'up to date:']);
  for (const { path, header } of await agent.ruleFiles(situation)) {
    const file = ruleFileAt(project, path);
    note(
      path,
      await addBlock(owner, file, {
        body: teamRule(readers.get(file) ?? [agent]),
        header,
        comment: 'html',
        position: 'end',
      }),
    );
  }
  const { hooks } = agent;
  note(hooks.file, await addAgentHooks(owner, agent, inWorktree(project, hooks.file)));
  if (hooks.isLocal) await excludeFromGit(repository, hooks.file, owner);
  return written;
}
