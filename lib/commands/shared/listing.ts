import { errorMessage } from '../../base/errors.js';
import { abbreviateHome } from '../../base/paths.js';
import { age } from '../../base/text.js';
import type { Repository } from '../../git/repository.js';
import type { Verdict } from '../../replay/judge.js';
import { listQueue, type Listing } from '../../replay/open.js';
import { problemLine } from '../../replay/wording.js';

/** One broken repository does not hide the others. */
export async function listQueues(repositories: readonly Repository[]): Promise<Listing[]> {
  const listings: Listing[] = [];
  for (const repository of repositories) {
    const broken = (error: unknown): Listing => ({
      repository,
      verdicts: [],
      problems: [{ file: repository.commonDir, reason: errorMessage(error), droppable: false }],
    });
    listings.push(await listQueue(repository).catch(broken));
  }
  return listings.filter(({ verdicts, problems }) => verdicts.length + problems.length > 0);
}

function rowsOf({ entry, state, reason, next }: Verdict): string[] {
  return [
    `  ${entry.id}  ${state.padEnd(6)}  ${age(entry.askedAt).padEnd(11)}  ${entry.summary}`,
    ...(reason ? [`    why:  ${reason}`, `    next: ${next}`] : []),
  ];
}

export function listingLines({ repository, verdicts, problems }: Listing): string[] {
  return [
    abbreviateHome(repository.worktree),
    ...verdicts.flatMap(rowsOf),
    ...problems.map((problem) => `  ${problemLine(problem)}`),
  ];
}
