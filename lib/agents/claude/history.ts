import { join } from 'node:path';
import { exists, listFolder } from '../../gate/look.js';
import { markOf, readRows, type SessionHistory, type Sessions, type ShellCall } from '../history.js';
import { asText } from '../hook-format.js';

interface Part {
  type?: string;
  id?: string;
  tool_use_id?: string;
  text?: string;
  input?: Record<string, unknown>;
}

interface Row {
  type?: string;
  timestamp: string;
  promptId?: string;
  toolUseId?: string;
  message?: { content?: string | Part[] };
  toolDenialByPerson?: boolean;
  permissionDecision?: { source?: string };
}

const MARKS = /"type":"(user|tool_use|call-started)"/;

function readHistory(file: string): SessionHistory {
  const calls = new Map<string | undefined, ShellCall>();
  const turnBreaks: SessionHistory['turnBreaks'] = [];
  const [started, prompts] = [new Set<string | undefined>(), new Set<string | undefined>([undefined])];
  for (const row of readRows<Row>(file, MARKS)) {
    const at = Date.parse(row.timestamp);
    const parts = Array.isArray(row.message?.content) ? row.message.content : [{ text: row.message?.content }];
    if (row.type === 'call-started') started.add(row.toolUseId);
    if (!prompts.has(row.promptId)) turnBreaks.push({ at, isAborted: false });
    prompts.add(row.promptId);
    for (const { type, id, tool_use_id: answered, text, input } of parts) {
      const call = calls.get(answered);
      if (type === 'tool_use' && input?.command !== undefined) {
        const asksForMore = input.dangerouslyDisableSandbox === true || input.allowed_domains !== undefined;
        calls.set(id, { at, ...markOf(asText(input.command)), state: asksForMore ? 'open' : 'settled' });
      } else if (type === 'tool_result' && call) {
        // Where nobody could be asked, the source of a rejection is "config".
        const isPersons = row.toolDenialByPerson || /^user_(reject|abort)$/.test(row.permissionDecision?.source ?? '');
        call.state = isPersons ? 'declined' : 'settled';
      } else if (row.type === 'user' && text?.startsWith('[Request interrupted by user'))
        turnBreaks.push({ at, isAborted: true });
    }
  }
  for (const [id, call] of calls) if (call.state === 'open' && started.has(id)) call.state = 'settled';
  return { calls: [...calls.values()], turnBreaks };
}

export const sessions: Sessions = {
  current: ({ CLAUDE_CODE_SESSION_ID: id }) => (id ? [id] : []),
  read(id, home) {
    const projects = listFolder(join(home, 'projects')).map((name) => join(home, 'projects', name));
    return projects
      .filter((folder) => exists(join(folder, `${id}.jsonl`)))
      .map((folder) => {
        const own = readHistory(join(folder, `${id}.jsonl`));
        const helpers = listFolder(join(folder, id, 'subagents')).filter((name) => name.endsWith('.jsonl'));
        const theirs = helpers.flatMap((name) => readHistory(join(folder, id, 'subagents', name)).calls);
        return { ...own, calls: [...own.calls, ...theirs] };
      });
  },
};
