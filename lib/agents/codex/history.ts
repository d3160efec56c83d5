import { attempt } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { markOf, readRows, type SessionHistory, type Sessions, type ShellCall } from '../history.js';
import { asText } from '../hook-format.js';
import { transcriptOf } from './session.js';

interface Row {
  timestamp: string;
  payload?: {
    type?: string;
    call_id?: string;
    arguments?: string;
    input?: string;
    output?: unknown;
    item?: { type?: string; id?: string; status?: string; command?: string[] };
  };
}

const MARKS = /"type":"(\w+_call(_output)?|CommandExecution|task_started|task_complete|turn_aborted)"/;
const ASKS_FOR_MORE = /require_escalated|with_additional_permissions/;

function commandIn(given: string): string {
  const { cmd, command } = attempt(() => JSON.parse(given) as Record<string, unknown> | null) ?? {};
  return asText([cmd ?? command].flat().at(-1)) || given;
}

function readHistory(file: string): SessionHistory {
  const calls = new Map<string | undefined, ShellCall>();
  const turnBreaks: SessionHistory['turnBreaks'] = [];
  for (const { timestamp, payload: { type = '', call_id: id, item, ...given } = {} } of readRows<Row>(file, MARKS)) {
    const at = Date.parse(timestamp);
    const call = calls.get(item?.id ?? id);
    if (/^(task_|turn_aborted)/.test(type)) turnBreaks.push({ at, isAborted: type === 'turn_aborted' });
    else if (item?.status === 'declined')
      calls.set(item.id, { at, ...markOf(asText(item.command?.at(-1))), state: 'declined' });
    else if (type.endsWith('_call')) {
      const text = asText(given.arguments ?? given.input);
      calls.set(id, { at, ...markOf(commandIn(text)), state: ASKS_FOR_MORE.test(text) ? 'open' : 'settled' });
      // A question that was open when the turn was stopped gets an output too, though nothing has run.
    } else if (call?.state === 'open' && !/^aborted/i.test(asText(given.output))) call.state = 'settled';
  }
  return { calls: [...calls.values()], turnBreaks };
}

export const sessions: Sessions = {
  // A helper agent has a thread of its own, beside the session's.
  current: (env) => unique([env.CODEX_THREAD_ID, env.CODEX_SESSION_ID].flatMap((id) => id || [])),
  read(id, home) {
    const file = transcriptOf(id, home);
    return file ? [readHistory(file)] : [];
  },
};
