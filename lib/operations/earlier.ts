import type { Entry } from '../queue/entry.js';

/** All the work that was queued before this entry from the same worktree. `all` is in the order of queueing. */
export function earlierFromWorktree(entry: Entry, all: readonly Entry[]): Entry[] {
  return all
    .slice(0, all.indexOf(entry))
    .filter(({ worktree, kind }) => worktree === entry.worktree && kind !== 'download');
}
