import { join } from 'node:path';
import { isWithin } from '../../base/paths.js';
import { listFolder, lstat, realPath } from '../../gate/look.js';
import { readSmallText } from '../../gate/read.js';
import { markOf, readRows, type SessionHistory, type Sessions, type ShellCall } from '../history.js';
import { asText } from '../hook-format.js';

interface Part {
  text?: string;
  functionResponse?: { id?: string; response?: { error?: unknown } };
}

interface Row {
  type?: string;
  timestamp?: string;
  content?: string | Part[];
  toolCalls?: { id: string; status: string; args?: { command?: unknown } }[];
  $rewindTo?: string;
}

const MARKS = /"toolCalls":|"type":"(user|info)"|"\$rewindTo":/;
const DAY_MS = 86_400_000;
/** The second is its own request for more after a denial, which comes back to the model if the person turns that down. */
const NOT_ALLOWED = /cancell?ed by (the )?user|Operation Cancelled|"type":"sandbox_expansion"/i;

/** A call is written again each time that it changes. */
function readHistory(file: string): SessionHistory {
  const calls = new Map<string | undefined, ShellCall>();
  const turnBreaks: SessionHistory['turnBreaks'] = [];
  let at = 0;
  for (const { type, timestamp, content, toolCalls = [], $rewindTo } of readRows<Row>(file, MARKS)) {
    at = Math.max(at, Date.parse(timestamp ?? '') || 0);
    for (const { id, status, args } of toolCalls.filter((one) => one.args?.command !== undefined)) {
      const state = status === 'cancelled' ? 'declined' : /^(success|error)$/.test(status) ? 'settled' : 'open';
      if (calls.get(id)?.state !== 'declined')
        calls.set(id, { at: calls.get(id)?.at ?? at, ...markOf(asText(args?.command)), state });
    }
    const parts = type === 'user' && Array.isArray(content) ? content : [];
    for (const { id, response } of parts.flatMap(({ functionResponse }) => functionResponse ?? [])) {
      const call = calls.get(id);
      if (call && call.state !== 'declined')
        call.state = NOT_ALLOWED.test(asText(response?.error)) ? 'declined' : 'settled';
    }
    if ($rewindTo || (type === 'info' && content === 'Request cancelled.')) turnBreaks.push({ at, isAborted: true });
    else if (parts.some(({ text }) => text !== undefined)) turnBreaks.push({ at, isAborted: false });
  }
  return { calls: [...calls.values()], turnBreaks };
}

/** No variable names its session. So the command's folder identifies it, and that project's chats of the last day are read. */
export const sessions: Sessions = {
  current: () => [process.cwd()],
  read(folder, home, time) {
    const projects = listFolder(join(home, 'tmp')).map((name) => join(home, 'tmp', name));
    const isOwn = (project: string): boolean => {
      const root = readSmallText(join(project, '.project_root'))?.trim();
      return root !== undefined && isWithin(folder, realPath(root));
    };
    return projects
      .filter(isOwn)
      .flatMap((project) => listFolder(join(project, 'chats')).map((name) => join(project, 'chats', name)))
      .filter((file) => file.endsWith('.jsonl') && (lstat(file)?.mtimeMs ?? 0) > time - DAY_MS)
      .map(readHistory);
  },
};
