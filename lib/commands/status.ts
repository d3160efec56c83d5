import { print, printJson } from '../base/output.js';
import { operationOf } from '../operations/index.js';
import type { Listing } from '../replay/open.js';
import { replaysAtPrompt } from '../user/settings.js';
import { listingLines, listQueues } from './shared/listing.js';
import { chooseRepositories } from './shared/select.js';

function asJson(listings: readonly Listing[]): object {
  const entries = listings.flatMap(({ repository, verdicts }) =>
    verdicts.map(({ entry, state, reason, next }) => {
      const { id, kind, summary, askedAt: queuedAt } = entry;
      return {
        id,
        kind,
        state,
        reason,
        summary,
        next,
        queuedAt,
        repository: repository.worktree,
        ...operationOf(entry).json?.(entry),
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
