// Codex writes each session down, a line of JSON for each event. That knows what no settings file does: the flags that
// it was started with, and how a command ended. The format is Codex's own, so whatever is not found is left unknown.

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from '../../base/errors.js';
import { listFolder } from '../../gate/look.js';
import { readPart } from '../../gate/read.js';
import { codexHome } from './settings.js';

const FIRST_BYTES = 2 ** 17;
/** How far back a command's own lines may lie, and the line on its turn. */
const [CALL_BYTES, TURN_BYTES] = [2 ** 23, 2 ** 29];

export interface SessionFacts {
  canAsk?: boolean;
  /** Whether an MCP server's question reaches a person. If not, Codex declines it. */
  showsQuestions?: boolean;
  isSandboxed?: boolean;
  isReadOnly?: boolean;
  hasNetwork?: boolean;
  exitCode?: number;
  isEscalated?: boolean;
  /** Where the command ran, and from when. */
  folder?: string;
  startedAt?: number;
}

/** A session that is resumed stays in the folder of its first day, so the search goes back from today. */
export function transcriptOf(thread: string, home: string): string | undefined {
  const below = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));
  const days = below(join(home, 'sessions')).flatMap(below).flatMap(below).sort().reverse();
  for (const folder of [...days, join(home, 'archived_sessions')]) {
    const file = below(folder).find((one) => one.endsWith(`-${thread}.jsonl`));
    if (file) return file;
  }
  return undefined;
}

export const findTranscript = (env: NodeJS.ProcessEnv): string | undefined =>
  env.CODEX_THREAD_ID ? transcriptOf(env.CODEX_THREAD_ID, codexHome(env)) : undefined;

/** The last line that has all of these marks. It is looked for in ever longer ends of the file. */
function lastLine(file: string, marks: readonly [string, ...string[]], limit: number): string | undefined {
  for (let length = FIRST_BYTES; length <= limit; length *= 8) {
    const end = readPart(file, -length, length);
    for (let at = end.lastIndexOf(marks[0]); at > 0; at = end.lastIndexOf(marks[0], at - 1)) {
      const [start, stop] = [end.lastIndexOf('\n', at) + 1, end.indexOf('\n', at)];
      const line = end.toString('utf8', start, stop < 0 ? undefined : stop);
      if ((start > 0 || end.length < length) && marks.every((mark) => line.includes(mark))) return line;
    }
    if (end.length < length) break;
  }
  return undefined;
}

interface Payload {
  approval_policy?: string | { granular?: { mcp_elicitations?: boolean } };
  approvals_reviewer?: string;
  sandbox_policy?: { type?: string };
  permission_profile?: { network?: string };
  arguments?: string;
  item?: { exit_code?: number; cwd?: string; duration?: { secs?: number } };
  completed_at_ms?: number;
}

/** The line on how a command ended may be written a moment after its hook has started. */
export async function readFinishedCall(file: string, callId: string | undefined): Promise<SessionFacts> {
  for (let tries = 1; ; tries++) {
    const session = readSession(file, callId);
    if (session.exitCode !== undefined || session.isSandboxed === undefined || tries === 10) return session;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

/** A command's output is escaped inside its line, and so cannot pass for any mark. */
function lastPayload(file: string | undefined, marks: [string, ...string[]], limit: number): Payload | undefined {
  return attempt(() => (JSON.parse(lastLine(file ?? '', marks, limit) ?? '') as { payload: Payload }).payload);
}

const endingOf = (file: string | undefined, callId: string | undefined, limit: number): Payload | undefined =>
  callId ? lastPayload(file, [`"id":${JSON.stringify(callId)}`, '"type":"CommandExecution"'], limit) : undefined;

/** Cheap enough to run after every command. */
export const readExitCode = (file: string, callId: string | undefined): number | undefined =>
  endingOf(file, callId, 8 * FIRST_BYTES)?.item?.exit_code;

/** With `callId`, also how that command ended. */
export function readSession(file: string | undefined, callId?: string): SessionFacts {
  const turn = lastPayload(file, ['"type":"turn_context"'], TURN_BYTES);
  const isExec = attempt(() => readPart(file ?? '', 0, 2048).includes('"originator":"codex_exec"'));
  const policy = turn?.approval_policy;
  const declinesAll = typeof policy === 'object' ? policy.granular?.mcp_elicitations === false : policy === 'never';
  const hasNobodyToAsk = isExec && turn?.approvals_reviewer !== 'auto_review';
  const marks: [string, string] = [`"call_id":${JSON.stringify(callId)}`, '"type":"function_call"'];
  const asked = callId && lastPayload(file, marks, CALL_BYTES)?.arguments;
  const network = turn?.permission_profile?.network;
  const ending = endingOf(file, callId, CALL_BYTES);
  const { exit_code: exitCode, cwd = '', duration } = ending?.item ?? {};
  return {
    canAsk: hasNobodyToAsk ? false : turn && policy !== 'never',
    showsQuestions: isExec ? false : turn && !declinesAll,
    isSandboxed: turn && turn.sandbox_policy?.type !== 'danger-full-access',
    isReadOnly: turn?.sandbox_policy?.type === 'read-only',
    hasNetwork: network === undefined ? undefined : network !== 'restricted',
    exitCode,
    folder: attempt(() => fileURLToPath(cwd)),
    startedAt: ending?.completed_at_ms && ending.completed_at_ms - ((duration?.secs ?? 0) + 1) * 1000,
    isEscalated: /"sandbox_permissions":\s*"require_escalated"/.test(asked || ''),
  };
}
