// Codex writes each session down, a line of JSON for each event. That knows what no settings file does: the flags that
// it was started with, and how a command ended. The format is Codex's own, so whatever is not found is left unknown.

import { join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { listFolder } from '../../gate/look.js';
import { readPart } from '../../gate/read.js';
import { codexHome } from './settings.js';

const END_BYTES = 2 ** 22;
const DAYS_SEARCHED = 30;

export interface Session {
  canAsk?: boolean;
  isSandboxed?: boolean;
  isReadOnly?: boolean;
  hasNetwork?: boolean;
  exitCode?: number;
  isEscalated?: boolean;
}

export function findTranscript(env: NodeJS.ProcessEnv): string | undefined {
  const below = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));
  if (!env.CODEX_THREAD_ID) return undefined;
  const days = below(join(codexHome(env), 'sessions'))
    .flatMap(below)
    .flatMap(below)
    .sort()
    .slice(-DAYS_SEARCHED);
  return days.flatMap(below).find((file) => file.endsWith(`${env.CODEX_THREAD_ID}.jsonl`));
}

function readEnds(file: string): string[] {
  return `${readPart(file, 0, 2048)}\n${readPart(file, -END_BYTES, END_BYTES)}`.split('\n');
}

interface Payload {
  approval_policy?: string;
  approvals_reviewer?: string;
  sandbox_policy?: { type?: string };
  permission_profile?: { network?: string };
  arguments?: string;
  item?: { exit_code?: number };
}

/** The line on how a command ended may be written a moment after its hook has started. */
export async function readFinishedCall(file: string, callId: string | undefined): Promise<Session> {
  for (let tries = 1; ; tries++) {
    const session = readSession(file, callId);
    if (session.exitCode !== undefined || session.isSandboxed === undefined || tries === 10) return session;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

/** With `callId`, also how that command ended. */
export function readSession(file: string | undefined, callId?: string): Session {
  const lines = (file && attempt(() => readEnds(file))) || [];
  // A command's output is escaped inside its line, and so cannot pass for any of these marks.
  function last(...marks: string[]): Payload | undefined {
    const line = lines.findLast((one) => marks.every((mark) => one.includes(mark)));
    return line === undefined ? undefined : attempt(() => (JSON.parse(line) as { payload: Payload }).payload);
  }
  const turn = last('"type":"turn_context"');
  const hasNobodyToAsk = lines[0]?.includes('"originator":"codex_exec"') && turn?.approvals_reviewer !== 'auto_review';
  const id = JSON.stringify(callId ?? '');
  const asked = callId && last('"type":"function_call"', `"call_id":${id}`)?.arguments;
  const network = turn?.permission_profile?.network;
  return {
    canAsk: hasNobodyToAsk ? false : turn && turn.approval_policy !== 'never',
    isSandboxed: turn && turn.sandbox_policy?.type !== 'danger-full-access',
    isReadOnly: turn?.sandbox_policy?.type === 'read-only',
    hasNetwork: network === undefined ? undefined : network !== 'restricted',
    exitCode: callId ? last('"type":"CommandExecution"', `"id":${id}`)?.item?.exit_code : undefined,
    isEscalated: /"sandbox_permissions":\s*"require_escalated"/.test(asked || ''),
  };
}
