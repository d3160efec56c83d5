// What an agent's hook starts, outside the sandbox. It reads the event on stdin, and prints an answer or nothing.

import { readFileSync } from 'node:fs';
import { asText } from '../../agents/hook-format.js';
import { findAgent } from '../../agents/index.js';
import type { Agent, AgentHooks, HookInput } from '../../agents/types.js';
import { printable, writeAll } from '../../base/output.js';
import { findRepository } from '../../git/repository.js';
import { situationAt } from '../../probe/situation.js';
import { hasQueueFiles } from '../../queue/places.js';
import { isFirstTime } from '../../user/once.js';
import { isDisabled } from '../../user/settings.js';

async function answer(agent: Agent, hooks: AgentHooks, input: HookInput): Promise<object | undefined> {
  const situation = situationAt([input.cwd, input.workspace_roots].flat().map(asText).find(Boolean));
  // The hook starts in the workspace, where a relative name could find a program.
  process.chdir('/');
  const event = await hooks.read(input, situation);
  if (!event) return undefined;
  if (event.type === 'turn-end') {
    const repository = findRepository(event.cwd);
    if (!repository || !hasQueueFiles(repository)) return undefined;
    const line = await (await import('./turn-end.js')).atTurnEnd(agent, repository, situation);
    return line ? hooks.tellPerson?.(printable(`rw: ${line}`)) : undefined;
  }
  if (!event.hasFailed && !event.isCut && !event.blockedHosts?.length && !event.output.includes('rw: '))
    return undefined;
  const lines = await (await import('./after-command.js')).afterCommand(agent, event, situation);
  // One event may reach two hooks: the user's and the project's.
  const call = input.tool_use_id ?? input.timestamp;
  if (lines.length === 0 || (call !== undefined && !isFirstTime(`${input.session_id} ${call} ${event.output}`)))
    return undefined;
  return hooks.tellModel(lines.map((line) => printable(`rw: ${line}`)).join('\n'), input);
}

export async function forAgent(name: string): Promise<void> {
  const agent = findAgent(name);
  const input = JSON.parse(readFileSync(0, 'utf8')) as HookInput;
  const reply = agent?.hooks && !isDisabled() && (await answer(agent, agent.hooks, input));
  if (reply) writeAll(1, `${JSON.stringify(reply)}\n`);
}
