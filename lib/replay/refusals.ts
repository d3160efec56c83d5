import type { Repository } from '../git/repository.js';
import { operationOf, OPERATIONS } from '../operations/index.js';
import type { Entry } from '../queue/entry.js';
import { readQueue } from '../queue/read.js';
import { changeVerdicts, readVerdicts } from './stored-verdicts.js';

/** A no is a no: holds each entry for which `whyRefused` has a reason. Resolves to those that were not held before. */
export async function holdRefused(
  repository: Repository,
  whyRefused: (host: string, entry: Entry) => string | undefined,
): Promise<[Entry, string][]> {
  const stored = readVerdicts(repository.commonDir);
  const refused = (await readQueue(repository, OPERATIONS)).entries.flatMap((entry): [Entry, string][] => {
    const host = operationOf(entry).hostOf?.(entry);
    const reason = host && !stored[entry.digest] && whyRefused(host.toLowerCase(), entry);
    return reason ? [[entry, reason]] : [];
  });
  if (refused.length === 0) return [];
  changeVerdicts(repository, (verdicts) => {
    for (const [{ digest }, reason] of refused) verdicts[digest] = { state: 'held', reason };
  });

  return refused;
}
