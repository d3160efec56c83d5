import { basename } from 'node:path';
import { swallow } from '../base/debug.js';
import { count, table } from '../base/text.js';
import { print, printJson, say } from '../gate/show.js';
import { findRepository, repositoryAt, type Repository } from '../git/repository.js';
import { isHomeReadOnly } from '../probe/files.js';
import { isAgentsCommand } from '../probe/sandbox.js';
import { readResults } from '../queue/results.js';
import { recordDepartures } from '../replay/departures.js';
import { knownRepositories } from '../replay/repositories.js';
import { readLog, type LogEvent } from '../user/log.js';

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16).replace('T', ' ') ?? iso;
}

/** An agent gets the results of its own repository alone. One that has been moved has taken its results along. */
function withResults({ kept, ...event }: LogEvent, here: Repository | undefined, isAgent: boolean): LogEvent {
  if (!kept) {
    const isShown = !isAgent || (here && event.results && repositoryAt(event.repository)?.commonDir === here.commonDir);
    return isShown ? event : { ...event, results: undefined };
  }
  const own = here && readResults(here.commonDir, kept.hash);
  return { ...event, results: own ?? (isAgent ? undefined : readResults(kept.commonDir, kept.hash)) };
}

export async function log(options: { json?: boolean }): Promise<void> {
  if (!isHomeReadOnly())
    for (const repository of knownRepositories()) await recordDepartures(repository).catch(swallow);
  const { events: stored, unreadableLines } = readLog();
  const [here, isAgent] = [findRepository(), isAgentsCommand()];
  const events = stored.map((event) => withResults(event, here, isAgent));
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
