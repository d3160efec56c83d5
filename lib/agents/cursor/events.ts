import { attempt } from '../../base/errors.js';
import { Note } from '../../user/notes.js';
import type { HookEvents, HookInput, SandboxState } from '../events.js';
import { asText } from '../hook-format.js';
import type { Situation } from '../types.js';
import { keepHistory } from './history.js';
import { readLayers } from './settings.js';

/** Only the event after a command says whether that ran in the sandbox. */
async function sandboxState(_: HookInput, situation: Situation): Promise<SandboxState> {
  return (await readLayers(situation)).get('type') === 'insecure_none' ? 'no' : 'unknown';
}

/** `afterShellExecution` knows of the sandbox and cannot reach the model. It leaves this for the event that can. */
const reportOn = (input: HookInput, command: string): Note<{ isSandboxed: boolean; durationMs: number }> =>
  new Note('cursor', asText(input.conversation_id), command);

function endingOf(input: HookInput): { output: string; exitCode?: number } {
  if (input.hook_event_name === 'postToolUseFailure') return { output: asText(input.error_message) };
  const result = attempt(() => JSON.parse(asText(input.tool_output)) as Record<string, unknown> | null);
  const output = [result?.output, result?.stdout, result?.stderr].map(asText).filter(Boolean).join('\n');
  return { output, exitCode: Number(result?.exitCode ?? 0) };
}

const read: HookEvents['read'] = async (input, situation, mayMatter) => {
  if (input.hook_event_name === 'stop') return { type: 'turn-end', cwd: situation.project };
  if (input.hook_event_name === 'afterShellExecution' && typeof input.sandbox === 'boolean')
    reportOn(input, asText(input.command)).write({ isSandboxed: input.sandbox, durationMs: Number(input.duration) });
  if (input.tool_name !== 'Shell' || !input.hook_event_name?.startsWith('postToolUse') || input.is_interrupt)
    return undefined;
  const command = asText(input.tool_input?.command);
  const cwd = asText(input.tool_input?.cwd) || input.cwd || situation.project;
  const { output, exitCode } = endingOf(input);
  const hasFailed = exitCode !== 0;
  const note = reportOn(input, command);
  const report = note.read();
  note.forget();
  if (!mayMatter(output, { command, cwd, hasFailed })) return undefined;
  return {
    type: 'command',
    command,
    cwd,
    output,
    shown: output,
    hasFailed,
    exitCode,
    hasTimedOut: input.failure_type === 'timeout',
    isSandboxed: report?.isSandboxed,
    durationMs: report?.durationMs ?? undefined,
    denies: [],
    // No event says whether the command had asked for the network.
    mayDeny: ['network', 'listen'],
  };
};

export const events: HookEvents = {
  keep: keepHistory,
  read,
  sandboxState,
  tellModel: (text) => ({ additional_context: text }),
};
