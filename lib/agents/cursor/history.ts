// Cursor keeps no transcript that rw can read. So its hooks write down, for each workspace, which commands the agent asked
// for, which of them ran, and how each turn ended. A command that was asked for and never ran was not allowed.

import { isAbsolute, join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { sha256 } from '../../base/hash.js';
import { groupBy, unique } from '../../base/lists.js';
import { lineage } from '../../base/paths.js';
import { exists, realPath } from '../../gate/look.js';
import { append } from '../../gate/write.js';
import { notesFolder } from '../../user/notes.js';
import type { HookInput } from '../events.js';
import { markOf, readRows, type CommandMark, type SessionHistory, type Sessions, type ShellCall } from '../history.js';
import { asText } from '../hook-format.js';

const DAY_MS = 86_400_000;
/** A command that has run for longer than this is hardly the one that is pushing now. */
const LONGEST_COMMAND_MS = 6 * 3_600_000;
const DAYS_READ = 14;

type Step =
  | ({ step: 'asked'; call: string } & CommandMark)
  | { step: 'ran' | 'failed'; call: string }
  | { step: 'stopped'; isAborted: boolean };
type Row = Step & { version: 1; at: number; conversation: string };

const idOf = (root: string): string => sha256(root).slice(0, 16);
const fileOf = (id: string, time: number): string =>
  join(notesFolder(), `cursor-${id}-${Math.floor(time / DAY_MS)}.jsonl`);

function stepIn(input: HookInput): Step | undefined {
  const { hook_event_name: event, tool_name: tool, status } = input;
  const command = asText(input.command ?? input.tool_input?.command);
  const mark = markOf(command);
  // Its documentation gives afterShellExecution no id, so a call goes by its command.
  const call = mark.key;
  if (event === 'stop') return { step: 'stopped', isAborted: status === 'aborted' };
  if (event === 'afterShellExecution') return { step: 'ran', call };
  if (tool !== 'Shell') return undefined;
  if (event === 'postToolUseFailure')
    return input.is_interrupt ? { step: 'stopped', isAborted: true } : { step: 'failed', call };
  return event === 'preToolUse' ? { step: 'asked', call: asText(input.tool_use_id), ...mark } : undefined;
}

export async function keepHistory(input: HookInput): Promise<void> {
  const step = stepIn(input);
  if (!step) return;
  const row: Row = { version: 1, at: Date.now(), conversation: idOf(asText(input.conversation_id)), ...step };
  for (const root of [input.workspace_roots].flat().map(asText).filter(isAbsolute))
    attempt(() => append(fileOf(idOf(realPath(root)), row.at), `${JSON.stringify(row)}\n`, 0o600));
}

/** From the day before `time`. */
function rowsAround(id: string, time: number): Row[] {
  const files = Array.from({ length: DAYS_READ }, (_, day) => fileOf(id, time + (day - 1) * DAY_MS));
  return files.filter(exists).flatMap((file) => readRows<Row>(file, /^\{"version":1,/));
}

function historyOf(rows: readonly Row[]): SessionHistory {
  // The user's hooks and a team's may both get an event.
  const calls = new Map<string, ShellCall>();
  const latest = new Map<string, ShellCall>();
  const turnBreaks: SessionHistory['turnBreaks'] = [];
  for (const row of rows) {
    if (row.step === 'stopped') turnBreaks.push(row);
    else if (row.step === 'asked') {
      const call = calls.get(row.call) ?? { at: row.at, key: row.key, isPush: row.isPush, state: 'open' };
      calls.set(row.call || String(row.at), call);
      latest.set(row.key, call);
    } else {
      const call = latest.get(row.call);
      if (call?.state === 'open') call.state = row.step === 'ran' ? 'settled' : 'declined';
    }
  }
  return { calls: [...calls.values()], turnBreaks };
}

export const sessions: Sessions = {
  needsHooks: true,
  current(_, worktree) {
    const isRecent = ({ step, at }: Row): boolean => step === 'asked' && at > Date.now() - LONGEST_COMMAND_MS;
    return unique([process.cwd(), worktree].flatMap(lineage))
      .map(idOf)
      .filter((id) => exists(fileOf(id, Date.now())) || exists(fileOf(id, Date.now() - DAY_MS)))
      .filter((id) => attempt(() => rowsAround(id, Date.now()).some(isRecent)));
  },
  read: (id, _, time) => [...groupBy(rowsAround(id, time), (row) => [row.conversation]).values()].map(historyOf),
};
