import type { Repository } from '../git/repository.js';
import type { Entry } from '../queue/entry.js';
import { withJudge } from './open.js';
import { changeVerdicts } from './stored-verdicts.js';

/** Dropping a branch must not let its tag out unasked, since the tag carries the same commits. Resolves to those now held. */
export function holdDependents(repository: Repository, all: Entry[], dropped: readonly Entry[]): Promise<Entry[]> {
  return withJudge(repository, all, (judge) => {
    const gone = new Set(dropped);
    const orphans = all.filter(
      (entry) =>
        !gone.has(entry) &&
        judge
          .replayerOf(entry)
          .carriesCommitsOf?.(entry)
          .some((other) => gone.has(other)),
    );
    if (orphans.length === 0) return [];
    changeVerdicts(repository, (verdicts) => {
      for (const { digest } of orphans)
        verdicts[digest] = { state: 'held', reason: 'the push of its branch was dropped' };
    });
    return orphans;
  });
}
