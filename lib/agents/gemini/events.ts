import { printable } from '../../gate/show.js';
import type { HookEvents, HookInput } from '../events.js';
import { addContext, asText } from '../hook-format.js';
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
export function tellModel(text: string, input: HookInput): object {
  const hidden = hiddenOutput(input)?.replace(/^rw: .*\n?/gm, '');
  if (hidden === undefined) return addContext(text, input);
  return {
    decision: 'deny',
    reason: `The command failed. Its output ended, in quotes: ${printable(JSON.stringify(hidden.slice(-2000)))}\n${text}`,
  };
}

export const read: HookEvents['read'] = async (input, situation, mayMatter) => {
  const { cwd = situation.project } = input;
  if (input.hook_event_name === 'AfterAgent') return { type: 'turn-end', cwd };
  const shown = asText((input.tool_response as ToolResponse | undefined)?.llmContent);
  const hidden = hiddenOutput(input);
  const isHidden = hidden !== undefined;
  if (input.tool_name !== 'run_shell_command' || (!isHidden && !/^Exit Code: [1-9]/m.test(shown))) return undefined;
  // Its own bookkeeping may trip over the sandbox, which is no part of the command.
  const own = (hidden ?? shown.replace(/^Output: /m, '')).replace(/^.*\/gemini-shell-\w+\/.*$/gm, '');
  if (!mayMatter(own)) return undefined;
  const isSandboxed = isHidden || (await readLayers(situation)).get('security', 'toolSandboxing') === true || undefined;
  const hasNetwork = (input.tool_input?.additional_permissions as { network?: boolean } | undefined)?.network;
  return {
    type: 'command',
    cwd,
    output: own,
    shown,
    hasFailed: true,
    isSandboxed,
    denies: isSandboxed && !hasNetwork ? ['network'] : [],
  };
};
