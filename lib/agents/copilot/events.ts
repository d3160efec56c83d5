import type { HookEvents, HookInput, SandboxState } from '../events.js';
import { addContext, asText } from '../hook-format.js';
import type { Situation } from '../types.js';
import { isSandboxOn } from './settings.js';

/** What Copilot CLI puts after a command's output. A note on the sandbox may follow it. */
const ENDING = /\n?<shellId: \S+ completed with exit code (\d+)>(?![^]*<shellId: )/;

/** VS Code's settings cannot be found. */
async function sandboxState(_: HookInput, situation: Situation): Promise<SandboxState> {
  if (!situation.env.COPILOT_CLI) return 'unknown';
  return (await isSandboxOn(situation)) ? 'yes' : 'no';
}

const read: HookEvents['read'] = async (input, situation, mayMatter) => {
  const { cwd = situation.project } = input;
  if (input.hook_event_name === 'Stop') return { type: 'turn-end', cwd };
  const shown = asText((input.tool_result as Record<string, unknown> | undefined)?.text_result_for_llm);
  const ending = ENDING.exec(shown);
  if (input.tool_name !== 'Bash' || !ending) return undefined;
  const output = shown.slice(0, ending.index);
  const exitCode = Number(ending[1]);
  const call = { command: asText(input.tool_input?.command), cwd, hasFailed: exitCode !== 0 };
  if (!mayMatter(output, call)) return undefined;
  const isNetworkBlocked = shown.includes("blocked this command's network access", ending.index);
  const state = await sandboxState(input, situation);
  return {
    type: 'command',
    ...call,
    exitCode,
    output,
    shown,
    isSandboxed: isNetworkBlocked || (state === 'unknown' ? undefined : state === 'yes'),
    denies: isNetworkBlocked ? ['network'] : [],
  };
};

export const events: HookEvents = {
  read,
  sandboxState,
  // Copilot CLI reads the first of each pair of answers, and VS Code the second.
  tellModel: (text, input) => ({ additionalContext: text, ...addContext(text, input) }),
  tellPerson: (text) => ({ type: 'progress', message: text, systemMessage: text }),
};
