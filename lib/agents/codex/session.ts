// Codex writes each session down, a line of JSON for each event. That knows what no settings file does: the flags that
// it was started with, and how a command ended. The format is Codex's own, so whatever is not found is left unknown.

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from '../../base/errors.js';
import { listFolder } from '../../gate/look.js';
import { readPart } from '../../gate/read.js';
import { codexHome } from './settings.js';

const END_BYTES = 2 ** 22;
const LAST_CALL_BYTES = 2 ** 17;

export interface Session {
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

function readEnds(file: string, length: number): string[] {
  return `${readPart(file, 0, 2048)}\n${readPart(file, -length, length)}`.split('\n');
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
export async function readFinishedCall(file: string, callId: string | undefined): Promise<Session> {
  for (let tries = 1; ; tries++) {
    const session = readSession(file, callId);
    if (session.exitCode !== undefined || session.isSandboxed === undefined || tries === 10) return session;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

/** The quick look after every command. */
export const readExitCode = (file: string, callId: string | undefined): number | undefined =>
  readSession(file, callId, LAST_CALL_BYTES).exitCode;

/** With `callId`, also how that command ended. */
export function readSession(file: string | undefined, callId?: string, length = END_BYTES): Session {
  const lines = (file && attempt(() => readEnds(file, length))) || [];
  // A command's output is escaped inside its line, and so cannot pass for any of these marks.
  function last(...marks: string[]): Payload | undefined {
    const line = lines.findLast((one) => marks.every((mark) => one.includes(mark)));
    return line === undefined ? undefined : attempt(() => (JSON.parse(line) as { payload: Payload }).payload);
  }
  const turn = last('"type":"turn_context"');
  const isExec = lines[0]?.includes('"originator":"codex_exec"');
  const policy = turn?.approval_policy;
  const declinesAll = typeof policy === 'object' ? policy.granular?.mcp_elicitations === false : policy === 'never';
  const hasNobodyToAsk = isExec && turn?.approvals_reviewer !== 'auto_review';
  const id = JSON.stringify(callId ?? '');
  const asked = callId && last('"type":"function_call"', `"call_id":${id}`)?.arguments;
  const network = turn?.permission_profile?.network;
  const ending = callId ? last('"type":"CommandExecution"', `"id":${id}`) : undefined;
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
