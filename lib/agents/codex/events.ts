import type { HookEvents } from '../events.js';
import { asText } from '../hook-format.js';
import type { Capability } from '../needs.js';
import { readFinishedCall } from './session.js';

/** A quick failure with these words takes another path in Codex, and gets no exit code in the transcript. */
const TAKEN_FOR_A_DENIAL = /operation not permitted|permission denied|read-only file system|seccomp|sandbox|landlock/i;
const SOCKETS: Capability[] = ['network', 'listen', 'unix-socket'];

/** The hook is told neither the exit code nor whether the command was escalated. The session's transcript has both. */
export const read: HookEvents['read'] = async (input, { project }, mayMatter) => {
  const { cwd = project } = input;
  if (input.hook_event_name === 'Stop') return { type: 'turn-end', cwd };
  const output = asText(input.tool_response);
  if (input.tool_name !== 'Bash' || !mayMatter(output)) return undefined;
  const { exitCode, isEscalated, isSandboxed, isReadOnly, hasNetwork } = await readFinishedCall(
    asText(input.transcript_path),
    input.tool_use_id,
  );
  return {
    type: 'command',
    cwd,
    output,
    shown: output,
    hasFailed: exitCode === undefined ? isSandboxed === true && TAKEN_FOR_A_DENIAL.test(output) : exitCode !== 0,
    isSandboxed: isEscalated ? false : isSandboxed,
    denies: [...(hasNetwork === false ? SOCKETS : []), ...(isReadOnly ? (['write'] as const) : [])],
  };
};
