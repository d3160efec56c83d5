// What an agent's hooks do before its model runs a command.

import type { HookInput } from '../../agents/events.js';
import { sessionRule } from '../../agents/rule.js';
import type { Agent, Situation } from '../../agents/types.js';
import { printable } from '../../gate/show.js';
import { hasRuleFile } from '../../install/has-rule.js';

/** The rule, unless the sandbox is off or the project has it in a file. */
async function atSessionStart(agent: Agent, situation: Situation): Promise<string[]> {
  return (await hasRuleFile(agent, situation)) ? [] : sessionRule(agent);
}

export async function beforeWork(agent: Agent, input: HookInput, situation: Situation): Promise<object | undefined> {
  const { hooks } = agent;
  if (hooks.isForeign?.(input)) return undefined;
  if (input.hook_event_name === 'BeforeTool') return hooks.addWrappers?.(input);
  const lines = await atSessionStart(agent, situation);
  return lines.length > 0 ? hooks.tellModel(['rw-flush:', ...lines].map(printable).join('\n'), input) : undefined;
}
