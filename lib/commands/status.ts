import { print, printJson } from '../base/output.js';
import { summarize } from '../queue/summary.js';
import { replaysAtPrompt } from '../user/settings.js';
import { listingLines, listQueues, type Listing } from './shared/listing.js';
import { chooseRepositories } from './shared/select.js';

function asJson(listings: readonly Listing[]): object {
  const entries = listings.flatMap(({ repository, verdicts }) =>
    verdicts.map(({ item: { entry }, state, reason, next }) => {
      const { id, kind, askedAt: queuedAt } = entry;
      const target = entry.kind === 'push' && {
        url: entry.url,
        refs: entry.updates.map(({ destination, oid }) => ({ ref: destination, oid })),
      };
      return {
        id,
        kind,
        state,
        reason,
        summary: summarize(entry),
        next,
        queuedAt,
        repository: repository.worktree,
        ...target,
      };
    }),
  );
  return {
    entries,
    problems: listings.flatMap(({ problems }) => problems.map(({ file, reason }) => ({ file, reason }))),
  };
}

export async function status(options: { all?: boolean; json?: boolean }): Promise<void> {
  const listings = await listQueues(chooseRepositories(options.all));
  if (options.json) return printJson(asJson(listings));
  if (listings.length === 0) return print(['Nothing is queued.']);
  print(listings.flatMap(listingLines));
  if (!listings.some(({ verdicts }) => verdicts.some(({ state }) => state === 'ready'))) return;
  print([`What is ready replays ${replaysAtPrompt() ? "at the user's next prompt, or " : ''}with rw-flush.`]);
}
