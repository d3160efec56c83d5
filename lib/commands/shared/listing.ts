import { errorMessage } from '../../base/errors.js';
import { abbreviateHome } from '../../base/paths.js';
import { age, quoted, shortList } from '../../base/text.js';
import { allWorktrees, type Repository } from '../../git/repository.js';
import { wordCure } from '../../reasons/cures.js';
import { explain } from '../../reasons/index.js';
import type { Verdict } from '../../replay/judge.js';
import { listQueue, type Listing } from '../../replay/open.js';
import { requestLine } from '../../replay/requests.js';
import { problemLine } from '../../replay/wording.js';
import { chooseRepositories } from './select.js';

/** One broken repository does not hide the others. A queue with only requests for a fetch counts as empty, unless `withRequests`. */
export async function listQueues(
  repositories: readonly Repository[],
  { withRequests = false } = {},
): Promise<Listing[]> {
  const listings: Listing[] = [];
  for (const repository of repositories) {
    const broken = (error: unknown): Listing => ({
      repository,
      verdicts: [],
      requests: [],
      problems: [{ file: repository.commonDir, reason: errorMessage(error), droppable: false }],
    });
    listings.push(await listQueue(repository).catch(broken));
  }
  return listings
    .map((listing) => (withRequests ? listing : { ...listing, requests: [] }))
    .filter(({ verdicts, requests, problems }) => verdicts.length + requests.length + problems.length > 0);
}

/** One line on the queues of the known repositories that are not among `shown`. */
export async function waitingElsewhere(shown: readonly Repository[]): Promise<string | undefined> {
  const others = chooseRepositories(true).filter(({ commonDir }) => !shown.some((one) => one.commonDir === commonDir));
  const counts = (await listQueues(others)).map(
    ({ repository, verdicts, problems }) =>
      `${abbreviateHome(repository.worktree)} (${verdicts.length + problems.length})`,
  );
  return counts.length > 0
    ? `Waiting in other repositories: ${shortList(counts, 6)}. See rw status --all, or rw-flush --all.`
    : undefined;
}

function rowsOf({ entry, state, reasons, next }: Verdict, namesWorktree: boolean): string[] {
  return [
    `  ${entry.id}  ${state.padEnd(6)}  ${age(entry.askedAt).padEnd(11)}  ${entry.summary}${namesWorktree ? `  from ${quoted(abbreviateHome(entry.worktree))}` : ''}`,
    ...(next ? [`    why:  ${explain(reasons)}`, `    next: ${wordCure(next)}`] : []),
  ];
}

export function listingLines({ repository, verdicts, requests, problems }: Listing): string[] {
  const namesWorktree =
    verdicts.some(({ entry }) => entry.worktree !== repository.worktree) || allWorktrees(repository).length > 1;
  return [
    abbreviateHome(repository.worktree),
    ...verdicts.flatMap((verdict) => rowsOf(verdict, namesWorktree)),
    ...requests.map((request) => `  ${requestLine(request)}`),
    ...problems.map((problem) => `  ${problemLine(problem)}`),
  ];
}
