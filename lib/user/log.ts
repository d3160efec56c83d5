import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { stateDir } from '../base/paths.js';
import { linesOf, redact } from '../base/text.js';
import { MIB, readSmallText } from '../gate/read.js';
import { append, writeAtomically } from '../gate/write.js';
import { FORMAT_VERSION, parseVersioned, Version } from './stored.js';

const LogEvent = v.object({
  version: Version,
  at: v.string(),
  event: v.picklist(['replayed', 'retired', 'failed', 'dropped']),
  id: v.string(),
  repository: v.string(),
  summary: v.string(),
  reason: v.nullable(v.string()),
  /** The git directory that has what the other side answered, and the hash of that. */
  kept: v.optional(v.object({ commonDir: v.string(), hash: v.string() })),
  /** The answer itself, in an event that `rw setup` has not moved. */
  results: v.optional(v.array(v.string())),
});
export type LogEvent = v.InferOutput<typeof LogEvent>;

const logFile = (): string => join(stateDir(), 'log.jsonl');

/** Does nothing where the home folder is read-only: the log is a record, and no step depends on it. */
export function appendLog(event: Omit<LogEvent, 'version' | 'at' | 'results'>): void {
  const { summary, reason } = event;
  const stamp = { version: FORMAT_VERSION, at: new Date().toISOString() };
  const line = JSON.stringify({
    ...stamp,
    ...event,
    summary: redact(summary),
    reason: reason && redact(reason),
  });
  attempt(() => append(logFile(), `${line}\n`, 0o600));
}

/** A line cut short by a full disk has the next one run on from it. */
const readLines = (): string[] =>
  linesOf((readSmallText(logFile(), 256 * MIB) ?? '').replaceAll('{"version":', '\n$&'));

const parseLine = (line: string): LogEvent | undefined => attempt(() => parseVersioned(LogEvent, line));

export function readLog(): { events: LogEvent[]; unreadableLines: number } {
  const lines = readLines();
  const events = lines.flatMap((line) => parseLine(line) ?? []);
  return { events, unreadableLines: lines.length - events.length };
}

/** A line for which `change` gives nothing stays as it is, and so does one that was added meanwhile. */
export function rewriteLog(change: (event: LogEvent) => LogEvent | undefined): void {
  const changed = readLines().map((line) => {
    const event = parseLine(line);
    return event && change(event);
  });
  if (!changed.some(Boolean)) return;
  const lines = readLines().map((line, index) => (changed[index] ? JSON.stringify(changed[index]) : line));
  writeAtomically(logFile(), `${lines.join('\n')}\n`, { mode: 0o600 });
}
