import { join } from 'node:path';
import type { Agent, Situation } from '../../agents/types.js';
import { realPath } from '../../gate/look.js';
import { readSmallText } from '../../gate/read.js';
import { agentsInUse } from '../../install/agent-files.js';
import { hasAgentHooks } from '../../install/agent-hooks.js';
import { hasBlock } from '../../install/blocks.js';
import { needsGrant } from '../../install/grant-file.js';
import { situationAt } from '../../probe/situation.js';
import { firstProblem, type Check, type Here } from './check.js';

async function agentCheck(agent: Agent, situation: Situation): Promise<Check> {
  const { name, hooks } = agent;
  const inProject = (path: string): string => realPath(join(situation.project, path));
  const hasRule = (await agent.ruleFiles(situation)).every(({ path }) =>
    hasBlock(readSmallText(inProject(path)) ?? ''),
  );
  return firstProblem(
    agent.title,
    hooks ? 'rule file and hooks installed' : 'rule file installed',
    !hasRule && `no rule file: run rw agents ${name}`,
    hooks && !hasAgentHooks(agent, inProject(hooks.file)) && `no hooks: run rw agents ${name}`,
    (await needsGrant(agent, situation)) &&
      `its sandbox would stop rw, or a release script: run rw grant --agent ${name}`,
  );
}

export function agentChecks(here: Here | undefined): Promise<Check[]> {
  const found = here ? agentsInUse(here.repository.worktree, { alsoInHome: true }) : [];
  return Promise.all(found.map((agent) => agentCheck(agent, situationAt())));
}
