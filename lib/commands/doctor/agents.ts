import { join } from 'node:path';
import { AGENTS } from '../../agents/index.js';
import type { Agent } from '../../agents/types.js';
import { abbreviateHome, dataDir } from '../../base/paths.js';
import { run } from '../../gate/run.js';
import { situationAt } from '../../git/situation.js';
import { isSetUpFor } from '../../install/agent-files.js';
import { faultIn } from '../../install/agent-hooks.js';
import { agentsOnMachine } from '../../install/find-agents.js';
import { hooksInEffect } from '../../install/in-effect.js';
import { userHooksFile } from '../../install/user-hooks.js';
import { isSandboxed } from '../../probe/sandbox.js';
import { firstProblem, type Check } from './check.js';
import { trialCheck } from './trial.js';

/** An agent's settings silence every failure of the hook, so it is started here as the agent would start it. */
async function answers({ name }: Agent): Promise<boolean> {
  const input = JSON.stringify({ hook_event_name: 'rw doctor' });
  return (
    isSandboxed() || (await run([join(dataDir(), 'launch'), 'agent', name], { input, timeoutMs: 10_000 })).stdout !== ''
  );
}

/** Nothing for an agent that this user neither has nor has set up: a team's files may be for any. */
async function agentCheck(agent: Agent, isOnMachine: boolean): Promise<Check[]> {
  const situation = situationAt();
  const { scope, isCurrent, obstacle } = await hooksInEffect(agent, situation);
  if (!isOnMachine && !isSetUpFor(agent, situation.project)) return [];
  const install = `run rw agents ${scope === 'project' ? '' : '--user '}${agent.name}`;
  const fault = faultIn(agent, userHooksFile(agent));
  if (fault)
    return [{ name: agent.title, status: 'warn', detail: fault, cure: `mend ${abbreviateHome(userHooksFile(agent))}` }];
  const check = firstProblem(
    agent.title,
    scope === 'user' ? 'hooks in every repository' : 'hooks in this repository',
    !scope && { problem: 'no hooks', cure: install },
    !isCurrent && { problem: 'some hooks are missing or out of date', cure: install },
    obstacle,
    scope && !(await answers(agent)) && { problem: "rw's hook does not start", cure: 'run rw setup' },
  );
  return [check, await trialCheck(agent, situation)];
}

export async function agentChecks(): Promise<Check[]> {
  const onMachine = agentsOnMachine();
  return (await Promise.all(AGENTS.map((agent) => agentCheck(agent, onMachine.includes(agent))))).flat();
}
