import { swallow } from '../base/debug.js';
import { pruneCopies } from '../fetch/prune.js';
import { recordRepository } from '../git/exposure.js';
import type { Repository } from '../git/repository.js';
import { KINDS } from '../operations/index.js';
import type { Entry } from '../queue/entry.js';
import { readQueue, type Problem } from '../queue/read.js';
import { dequeue, sweepLeftovers } from '../queue/write.js';
import { withLock } from '../user/lock.js';
import { recordDepartures, storeLastingHolds } from './departures.js';
import { withOpenQueue } from './open.js';
import { Pass, type PassOptions } from './pass.js';
import { changeVerdicts, repositoryKey } from './stored-verdicts.js';

/** An entry that is out of sight for a while must not lose its `started`, so only the other verdicts are forgotten. */
function forgetStaleVerdicts(repository: Repository, entries: readonly Entry[]): void {
  const present = new Set(entries.map(({ digest }) => digest));
  changeVerdicts(repository, (verdicts) => {
    for (const [digest, { state }] of Object.entries(verdicts)) {
      if (!present.has(digest) && state !== 'started') delete verdicts[digest];
    }
  });
}

/** Replays what may go out of one repository. Resolves to the files in its queue that could not be used. */
export function flushRepository(
  repository: Repository,
  patienceMs: number,
  options: PassOptions,
): Promise<Problem[] | 'busy'> {
  return withLock(repositoryKey(repository.commonDir), patienceMs, async () => {
    await recordDepartures(repository);
    const { entries, problems } = await readQueue(repository, KINDS);
    if (entries.length === 0) return problems;
    recordRepository(repository);
    sweepLeftovers(repository);
    forgetStaleVerdicts(repository, entries);
    await withOpenQueue(repository, { entries, dropped: [], terminal: options.reviewer }, async (queue) => {
      // What the newer entries take over is on disk before the older ones go.
      storeLastingHolds(queue, queue.memory());
      for (const [older, newer] of queue.replaced) dequeue(older, 'retired', `replaced by ${newer.id}`);
      const named = [...queue.replaced].flatMap(([older, newer]) => (options.ids?.has(older.id) ? newer.id : []));
      await new Pass(queue, { ...options, ids: options.ids && new Set([...options.ids, ...named]) }).run();
      changeVerdicts(repository, () => {}, { memory: queue.memory() });
      await pruneCopies(repository.commonDir, queue.workspace).catch(swallow);
    });
    return problems;
  });
}
