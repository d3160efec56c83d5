import { homedir } from 'node:os';
import { join } from 'node:path';
import { printable } from '../../gate/show.js';
import type { HookEvents, HookInput, SandboxState } from '../events.js';
import { addContext, asText, systemMessage } from '../hook-format.js';
import type { Situation } from '../types.js';
import { readLayers } from './settings.js';

interface ToolResponse {
  llmContent?: unknown;
  /** On its own screen, the rows of a terminal. */
  returnDisplay?: string | { text: string }[][];
  error?: { type?: string };
}

/** On a denial that it recognises, it shows the model its own request in place of the output. */
function hiddenOutput(input: HookInput): string | undefined {
  const { returnDisplay = '', error } = (input.tool_response ?? {}) as ToolResponse;
  if (error?.type !== 'sandbox_expansion_required') return undefined;
  if (typeof returnDisplay === 'string') return returnDisplay;
  const rows = returnDisplay.map((row) => row.map(({ text }) => text).join(''));
  // A row that is full goes on in the next.
  return rows.map((row) => (row.endsWith('  ') ? `${row.trimEnd()}\n` : row)).join('');
}

/** With such a denial it drops added context too. Only a reason for blocking the result gets through. */
function tellModel(text: string, input: HookInput): object {
  const hidden = hiddenOutput(input)?.replace(/^rw: .*\n?/gm, '');
  if (hidden === undefined) return addContext(text, input);
  return {
    decision: 'deny',
    reason: `The command failed. Its output ended, in quotes: ${printable(JSON.stringify(hidden.slice(-2000)))}\n${text}`,
  };
}

/** With SANDBOX, all of Gemini CLI runs in a container or under Seatbelt, whose limits rw cannot read. */
async function sandboxState(_: HookInput, situation: Situation): Promise<SandboxState> {
  if ((await readLayers(situation)).get('security', 'toolSandboxing') === true) return 'yes';
  return situation.env.SANDBOX || situation.env.GEMINI_SANDBOX ? 'unknown' : 'no';
}

function logOf(shown: string): string | undefined {
  const pid = /^(?:<\w+>\s*)?Command (?:is running in|moved to) background\W+PID: (\d+)/.exec(shown)?.[1];
  return pid && join(homedir(), `.gemini/tmp/background-processes/background-${pid}.log`);
}

const read: HookEvents['read'] = async (input, situation, mayMatter) => {
  const { cwd = situation.project } = input;
  if (input.hook_event_name === 'AfterAgent') return { type: 'turn-end', cwd };
  const shown = asText((input.tool_response as ToolResponse | undefined)?.llmContent);
  const hidden = hiddenOutput(input);
  const isHidden = hidden !== undefined;
  if (input.tool_name !== 'run_shell_command') return undefined;
  const [command, logFile] = [asText(input.tool_input?.command), logOf(shown)];
  const hasFailed = isHidden || /^(Exit Code|Signal): [1-9]/m.test(shown);
  // Its own bookkeeping may trip over the sandbox, which is no part of the command.
  const own = (hidden ?? shown.replace(/^Output: /m, '')).replace(/^.*\/gemini-shell-\w+\/.*$/gm, '');
  const hasTimedOut = shown.includes('automatically cancelled because it exceeded the timeout');
  if (!logFile && !hasTimedOut && !mayMatter(own, { command, cwd, hasFailed })) return undefined;
  const state = isHidden ? 'yes' : await sandboxState(input, situation);
  const isSandboxed = state === 'unknown' ? undefined : state === 'yes';
  const hasNetwork = (input.tool_input?.additional_permissions as { network?: boolean } | undefined)?.network;
  return {
    type: 'command',
    command,
    cwd,
    output: own,
    shown,
    hasFailed,
    hasTimedOut,
    exitCode: Number(/^Exit Code: (\d+)/m.exec(shown)?.[1]) || undefined,
    logFile,
    isSandboxed,
    denies: isSandboxed && !hasNetwork ? ['network'] : [],
  };
};

export const events: HookEvents = {
  projectVariable: 'GEMINI_PROJECT_DIR',
  read,
  sandboxState,
  tellModel,
  tellPerson: systemMessage,
};
