// Output that the agent was not shown: what a command sent to a file, or went on to write in the background.

import type { CommandEvent } from '../agents/events.js';
import { attempt } from '../base/errors.js';
import { lstat } from '../gate/look.js';
import { readPart } from '../gate/read.js';
import type { AgentCall } from './doubts.js';
import { hasGrown, logsOf, serversOf, type Log } from './memory.js';

const BYTES_READ = 2 ** 18;
const KEPT = 8;
const WATCHED_MS = 3_600_000;
/** The ports of databases and queues. A background command is not assumed to serve one unless it names it. */
const SERVICE_PORTS = [1433, 3306, 5432, 5672, 6379, 9092, 9200, 11211, 27017];

/** What the file has beyond its first `skipped` bytes, or the end of that. */
function endOf(file: string, skipped = 0): string {
  const size = sizeOf(file);
  const start = Math.max(skipped <= size ? skipped : 0, size - BYTES_READ);
  return attempt(() => readPart(file, start, BYTES_READ).toString()) ?? '';
}

const sizeOf = (file: string): number => lstat(file)?.size ?? 0;

const isInBackground = ({ event, line }: AgentCall): boolean => event.logFile !== undefined || line.goesOnInBackground;

/** What a command has written so far to a file in place of its errors. */
export function redirectedErrors(call: AgentCall, startedAt: number): string {
  const files = call.line.errorFiles.slice(0, KEPT);
  return files.map((file) => ((lstat(file)?.mtimeMs ?? 0) >= startedAt ? `\n${endOf(file)}` : '')).join('');
}

export function watchBackground(call: AgentCall, startedAt: number): void {
  const { event, line, session } = call;
  if (!isInBackground(call) || line.onlyQuotes) return;
  const { isSandboxed, denies, mayDeny, hasProxy, hasPlaceholders, canAsk } = event;
  const confinement = { isSandboxed, denies, mayDeny, hasProxy, hasPlaceholders, canAsk };
  const files = [event.logFile ?? [], line.errorFiles].flat();
  const [logs, servers] = [logsOf(session), serversOf(session)];
  const others = (logs.read() ?? []).filter(({ file }) => !files.includes(file));
  const own = files.map((file) => ({
    file,
    size: file === event.logFile ? 0 : sizeOf(file),
    folder: line.folder,
    startedAt,
    confinement,
  }));
  if (own.length > 0) logs.write([...others, ...own].slice(-KEPT));
  const ports = (line.text.match(/\b\d{4,5}\b/g) ?? []).slice(0, KEPT).map(Number);
  servers.write([...(servers.read() ?? []), ports].slice(-KEPT));
}

export function hasStartedServer(session: string, port: number): boolean {
  const started = serversOf(session).read() ?? [];
  return started.some((ports) => (ports.length > 0 ? ports.includes(port) : !SERVICE_PORTS.includes(port)));
}

/** Each log that has grown, as if a command had just printed it. */
export function backgroundEvents(session: string): (CommandEvent & Pick<Log, 'file'>)[] {
  const note = logsOf(session);
  const logs = note.read() ?? [];
  const grown = logs.filter(hasGrown);
  if (grown.length === 0) return [];
  const watched = logs.filter(({ startedAt }) => startedAt > Date.now() - WATCHED_MS);
  note.write(watched.map((log) => ({ ...log, size: grown.includes(log) ? sizeOf(log.file) : log.size })));
  return grown.map(({ file, size, folder, startedAt, confinement }) => ({
    ...confinement,
    type: 'command',
    file,
    cwd: folder,
    output: endOf(file, size),
    shown: '',
    hasFailed: undefined,
    durationMs: Date.now() - startedAt,
  }));
}
