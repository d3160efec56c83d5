import type { Repository } from '../git/repository.js';
import { KINDS } from '../operations/index.js';
import { DEPARTURES, readDeparted, undelivered } from '../queue/departed.js';
import type { Entry } from '../queue/entry.js';
import { readQueue } from '../queue/read.js';
import { dequeue } from '../queue/write.js';
import { withOpenQueue, type OpenQueue } from './open.js';
import { changeVerdicts, holdsIn } from './stored-verdicts.js';

/** Stores the holds that this look at the queue has found. */
export function storeLastingHolds({ workspace, lastingHolds }: OpenQueue, memory?: Record<string, unknown>): void {
  changeVerdicts(
    workspace.repository,
    (verdicts) => lastingHolds.forEach((verdict, { digest }) => (verdicts[digest] = verdict)),
    { memory },
  );
}

/**
 * Finishes what taking an entry out of the queue began: holds the tags that carry its commits, then logs it. Outside a
 * sandbox only. Resolves to the entries that are now held for that.
 */
export async function recordDepartures(repository: Repository): Promise<Entry[]> {
  const departed = await readDeparted(repository, KINDS);
  const dropped = undelivered(departed);
  const { entries } = dropped.length > 0 ? await readQueue(repository, KINDS) : { entries: [] };
  function hold(queue: OpenQueue): Entry[] {
    storeLastingHolds(queue);
    return [...queue.lastingHolds].flatMap(([entry, verdict]) =>
      holdsIn(verdict).some(({ code }) => code === 'branch-dropped') ? entry : [],
    );
  }
  const held = entries.length > 0 ? await withOpenQueue(repository, { entries, dropped }, hold) : [];
  for (const { entry, why } of departed) dequeue(entry, DEPARTURES[why].event, DEPARTURES[why].reason);
  return held;
}
