import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { stateDir } from '../base/paths.js';
import { linesOf, redact } from '../base/text.js';
import { MIB, readSmallText } from '../gate/read.js';
import { append } from '../gate/write.js';
import { FORMAT_VERSION, parseVersioned, Version } from './stored.js';

const LogEvent = v.object({
  version: Version,
  at: v.string(),
  event: v.picklist(['replayed', 'retired', 'failed', 'dropped']),
  id: v.string(),
  repository: v.string(),
  summary: v.string(),
  reason: v.nullable(v.string()),
  /** What the other side answered, such as a link. */
  results: v.optional(v.array(v.string())),
});
export type LogEvent = v.InferOutput<typeof LogEvent>;

const logFile = (): string => join(stateDir(), 'log.jsonl');

/** Does nothing where the home folder is read-only: the log is a record, and no step depends on it. */
export function appendLog(event: Omit<LogEvent, 'version' | 'at'>): void {
  const { summary, reason, results = [] } = event;
  const stamp = { version: FORMAT_VERSION, at: new Date().toISOString() };
  const line = JSON.stringify({
    ...stamp,
    ...event,
    summary: redact(summary),
    reason: reason && redact(reason),
    results: results.length > 0 ? results.map(redact) : undefined,
  });
  attempt(() => append(logFile(), `${line}\n`, 0o600));
}

export function readLog(): { events: LogEvent[]; unreadableLines: number } {
  // A line cut short by a full disk has the next one run on from it.
  const text = (readSmallText(logFile(), 256 * MIB) ?? '').replaceAll('{"version":', '\n$&');
  const lines = linesOf(text);
  const events = lines.flatMap((line) => attempt(() => parseVersioned(LogEvent, line)) ?? []);
  return { events, unreadableLines: lines.length - events.length };
}
