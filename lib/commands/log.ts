import { basename } from 'node:path';
import { swallow } from '../base/debug.js';
import { count, table } from '../base/text.js';
import { print, printJson, say } from '../gate/show.js';
import { isHomeReadOnly } from '../probe/files.js';
import { recordDepartures } from '../replay/departures.js';
import { knownRepositories } from '../replay/repositories.js';
import { readLog } from '../user/log.js';

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16).replace('T', ' ') ?? iso;
}

export async function log(options: { json?: boolean }): Promise<void> {
  if (!isHomeReadOnly())
    for (const repository of knownRepositories()) await recordDepartures(repository).catch(swallow);
  const { events, unreadableLines } = readLog();
  if (unreadableLines > 0)
    say(`passed over ${count(unreadableLines, 'line')} of the log, cut short or of a newer format.`);
  if (options.json) return printJson({ entries: events });
  const rows = table(
    events.map(({ at, event, id, repository, summary, reason }) => [
      localTime(at),
      event,
      id,
      basename(repository),
      reason ? `${summary}: ${reason}` : summary,
    ]),
  );
  const lines = rows.flatMap((row, index) => [row, ...(events[index]?.results ?? []).map((line) => `  | ${line}`)]);
  print(lines.length > 0 ? lines : ['Nothing has been replayed or dropped yet.']);
}
