import { isTag } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { isPush, type Item } from '../queue/entry.js';
import { changeMarks } from '../user/marks.js';
import { Backlog } from './order.js';
import { withSurvey } from './policy.js';

/** Dropping a branch must not let its tag out unasked, since the tag carries the same commits. Resolves to those tags. */
export async function holdOrphanedTags(repository: Repository, all: Item[], dropped: readonly Item[]): Promise<Item[]> {
  const isOnlyTags = (item: Item): boolean =>
    isPush(item) && item.entry.updates.every(({ destination }) => isTag(destination));
  const tags = all.filter((item) => isOnlyTags(item) && !dropped.includes(item));
  if (tags.length === 0) return [];
  return withSurvey(repository, all, async ({ history }) => {
    const gone = new Backlog(history.commitOf);
    for (const item of dropped) if (!isOnlyTags(item)) gone.add(item);
    const orphans = tags.filter((item) => gone.blockerOf(item));
    if (orphans.length === 0) return [];
    changeMarks(repository, (marks) => {
      for (const { digest } of orphans) marks[digest] = { state: 'held', reason: 'the push of its branch was dropped' };
    });
    return orphans;
  });
}
