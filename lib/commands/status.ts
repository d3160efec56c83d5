import { attempt } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { wrappersDir } from '../base/paths.js';
import { count } from '../base/text.js';
import { print, printJson, say } from '../gate/show.js';
import { findRepository } from '../git/repository.js';
import { isOutdated, OUTDATED } from '../install/wrappers.js';
import { operationOf } from '../operations/index.js';
import { isHomeReadOnly } from '../probe/files.js';
import { isAgentsCommand } from '../probe/sandbox.js';
import { takeNews } from '../queue/news.js';
import { wordCure } from '../reasons/cures.js';
import { explain } from '../reasons/index.js';
import type { Listing } from '../replay/open.js';
import { knownRepositories } from '../replay/repositories.js';
import { makeKnown } from '../replay/stored-verdicts.js';
import { readSettings, replaysAtPrompt } from '../user/settings.js';
import { listingLines, listQueues, waitingElsewhere } from './shared/listing.js';
import { chooseRepositories } from './shared/select.js';

function asJson(listings: readonly Listing[]): object {
  const entries = listings.flatMap(({ repository, verdicts }) =>
    verdicts.map(({ entry, state, reasons, next }) => {
      const { id, kind, summary, askedAt: queuedAt } = entry;
      return {
        id,
        kind,
        state,
        reason: explain(reasons) || null,
        codes: unique(reasons.map(({ code }) => code)),
        summary,
        next: next && wordCure(next),
        queuedAt,
        repository: repository.worktree,
        worktree: entry.worktree,
        ...operationOf(entry).json?.(entry),
      };
    }),
  );
  return {
    entries,
    problems: listings.flatMap(({ problems }) => problems.map(({ file, reason }) => ({ file, reason }))),
  };
}

function whenReplayed(): string {
  if (!replaysAtPrompt()) return '';
  return `${readSettings().replay === 'turn' ? "when an agent's turn ends, " : ''}at the user's next prompt, or `;
}

export async function status(options: { all?: boolean; json?: boolean }): Promise<void> {
  if (isOutdated(wrappersDir())) say(`the wrappers are ${OUTDATED}, so nothing is queued. Run rw setup.`);
  const repositories = chooseRepositories(options.all);
  // Record the repository, so that its ids work from any folder.
  if (!isHomeReadOnly()) for (const repository of repositories) attempt(() => makeKnown(repository));
  const listings = await listQueues(repositories, { withRequests: true });
  if (options.json) return printJson(asJson(listings));
  const elsewhere = await waitingElsewhere(repositories);
  const here = isAgentsCommand() ? findRepository() : undefined;
  if (here) print(takeNews(here));
  const isEverywhere = options.all || !findRepository();
  const scope = isEverywhere
    ? ` in the ${count(knownRepositories().length, 'repository', 'repositories')} that rw knows`
    : '';
  if (listings.length === 0)
    return print([elsewhere ? `This repository has no queue. ${elsewhere}` : `Nothing is queued${scope}.`]);
  const hasReady = listings.some(({ verdicts }) => verdicts.some(({ state }) => state === 'ready'));
  print([
    ...listings.flatMap(listingLines),
    ...(hasReady ? [`What is ready replays ${whenReplayed()}with rw-flush.`] : []),
    ...(elsewhere ? [elsewhere] : []),
  ]);
}
