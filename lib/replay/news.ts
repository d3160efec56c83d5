import { shortList } from '../base/text.js';
import type { Repository } from '../git/repository.js';
import { takeNews } from '../queue/news.js';
import { hasQueueFiles } from '../queue/places.js';
import { listQueue } from './open.js';
import { failureLines } from './wording.js';

/**
 * For an agent whose session starts in this worktree: what has failed, what is still queued, and what has been
 * delivered since an agent last heard, with its results. The lines lack the `rw: `, and are empty where there is no news.
 */
export async function sessionNews(repository: Repository): Promise<string[]> {
  const { verdicts } = hasQueueFiles(repository) ? await listQueue(repository) : { verdicts: [] };
  const own = verdicts.filter(({ entry }) => entry.worktree === repository.worktree);
  const waiting = own
    .filter(({ state }) => state !== 'failed')
    .map(({ entry, state }) => `${entry.id}: ${entry.summary}${state === 'held' ? ' (held)' : ''}`);
  return [
    ...failureLines(own),
    ...(waiting.length > 0 ? [`still queued, and NOT gone out: ${shortList(waiting, 5, '; ')}. See rw status.`] : []),
    ...takeNews(repository, { omitsFailures: true }),
  ];
}
