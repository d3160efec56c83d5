import { errorMessage } from '../../base/errors.js';
import { abbreviateHome } from '../../base/paths.js';
import { age } from '../../base/text.js';
import type { Repository } from '../../git/repository.js';
import { summarize } from '../../queue/summary.js';
import { assess, type Assessment, type Verdict } from '../../replay/policy.js';
import { problemLine } from '../../replay/wording.js';

export type Listing = Assessment & { repository: Repository };

/** One broken repository does not hide the others. */
export async function listQueues(repositories: readonly Repository[]): Promise<Listing[]> {
  const listings: Listing[] = [];
  for (const repository of repositories) {
    const broken = (error: unknown): Assessment => ({
      verdicts: [],
      problems: [{ file: repository.commonDir, reason: errorMessage(error), droppable: false }],
    });
    listings.push({ repository, ...(await assess(repository).catch(broken)) });
  }
  return listings.filter(({ verdicts, problems }) => verdicts.length + problems.length > 0);
}

function verdictLines({ item: { entry }, state, reason, next }: Verdict): string[] {
  return [
    `  ${entry.id}  ${state.padEnd(6)}  ${age(entry.askedAt).padEnd(11)}  ${summarize(entry)}`,
    ...(reason ? [`    why:  ${reason}`, `    next: ${next}`] : []),
  ];
}

export function listingLines({ repository, verdicts, problems }: Listing): string[] {
  return [
    abbreviateHome(repository.worktree),
    ...verdicts.flatMap(verdictLines),
    ...problems.map((problem) => `  ${problemLine(problem)}`),
  ];
}
