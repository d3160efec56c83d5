import { groupBy } from '../base/lists.js';
import type { Repository } from '../git/repository.js';
import { operationOf, OPERATIONS } from '../operations/index.js';
import type { Replayer, Terminal } from '../operations/types.js';
import type { Entry } from '../queue/entry.js';
import { readQueue, type Problem } from '../queue/read.js';
import { withWorkspace, type Workspace } from '../trust/workspace.js';
import { Judge, type Verdict } from './judge.js';
import { readVerdicts } from './stored-verdicts.js';

/** Opens the repository, and each kind of operation that has entries in it. */
export function withJudge<T>(
  repository: Repository,
  all: Entry[],
  work: (judge: Judge, workspace: Workspace) => Promise<T> | T,
  terminal?: Terminal,
): Promise<T> {
  return withWorkspace(repository, async (workspace) => {
    const replayers = new Map<string, Replayer>();
    for (const [kind, own] of groupBy(all, (entry) => [entry.kind])) {
      replayers.set(kind, await operationOf({ kind }).open({ workspace, own, all, terminal }));
    }
    const judge = new Judge(all, ({ kind }) => replayers.get(kind) as Replayer, readVerdicts(repository.commonDir));
    return work(judge, workspace);
  });
}

/** A repository's queue, with where each entry stands. */
export interface Listing {
  repository: Repository;
  verdicts: Verdict[];
  problems: Problem[];
}

export async function listQueue(repository: Repository): Promise<Listing> {
  const { entries, problems } = await readQueue(repository, OPERATIONS);
  const verdicts = entries.length > 0 ? await withJudge(repository, entries, (judge) => judge.preview()) : [];
  return { repository, verdicts, problems };
}
