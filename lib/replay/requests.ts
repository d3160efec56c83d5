// The requests for a fetch. They are judged like any entry, but have a lock of their own, and nobody is asked about them.

import type { Repository } from '../git/repository.js';
import type { FetchEntry } from '../operations/fetch/entry.js';
import { readCommand, whyNotFetched } from '../operations/fetch/wording.js';
import { isRequest, OPERATIONS } from '../operations/index.js';
import type { Terminal } from '../operations/types.js';
import type { Entry } from '../queue/entry.js';
import { leaveNews } from '../queue/news.js';
import { readQueue } from '../queue/read.js';
import { dequeue } from '../queue/write.js';
import { explain } from '../reasons/index.js';
import { withLock } from '../user/lock.js';
import { replaysAtPrompt } from '../user/settings.js';
import { verdictAfter, type Verdict } from './judge.js';
import { withOpenQueue, type OpenQueue } from './open.js';
import { repositoryKey } from './stored-verdicts.js';

/** By then the agent that asked has moved on. */
const KEPT_MS = 86_400_000;

export function requestLine({ entry, state, reasons, holds }: Verdict): string {
  if (state === 'done') return `fetched ${entry.summary} for the agent`;
  if (state === 'ready')
    return `an agent has asked for ${entry.summary}. ${replaysAtPrompt() ? 'The next prompt' : 'rw-flush'} fetches it.`;
  return `did not fetch ${entry.summary} for the agent: ${holds.length > 0 ? whyNotFetched(holds) : explain(reasons)}.`;
}

export function markServed(repository: Repository, entry: FetchEntry): void {
  const line = `the copy of ${entry.remote} that you asked for is here: run ${readCommand(entry.remote, repository.worktree)}, then merge or rebase.`;
  leaveNews(repository, [{ entry, lines: [line] }]);
  dequeue(entry, 'replayed');
}

async function serve({ judge, workspace }: OpenQueue, entry: FetchEntry): Promise<Verdict> {
  const before = judge.verdictOn(entry);
  const verdict = before.state === 'ready' ? verdictAfter(entry, await judge.replayerOf(entry).perform(entry)) : before;
  const [state, reason] = [verdict.state, explain(verdict.reasons)];
  if (state === 'done') markServed(workspace.repository, entry);
  else if (state === 'failed') {
    leaveNews(workspace.repository, [{ entry, lines: [requestLine(verdict)] }]);
    dequeue(entry, 'failed', reason);
  } else if (Math.abs(Date.now() - Date.parse(entry.askedAt)) > KEPT_MS) dequeue(entry, 'dropped', reason);
  return verdict;
}

export async function serveRequests(repository: Repository, terminal?: Terminal): Promise<Verdict[] | 'busy'> {
  const read = async (): Promise<Entry[]> => (await readQueue(repository, OPERATIONS)).entries;
  if (!(await read()).some(isRequest)) return [];
  return withLock(`${repositoryKey(repository.commonDir)}-requests`, 0, async () => {
    const entries = await read();
    return withOpenQueue(repository, { entries, dropped: [], terminal }, async (queue) => {
      const verdicts: Verdict[] = [];
      for (const entry of entries.filter(isRequest)) verdicts.push(await serve(queue, entry as FetchEntry));
      return verdicts;
    });
  });
}
