// Serves the requests for a fetch. They have a lock of their own, so that a slow fetch holds up no push.

import { refreshCopy } from '../fetch/refresh.js';
import type { FetchEntry } from '../fetch/request.js';
import { isRequest } from '../fetch/request.js';
import { readCommand, whyNotFetched } from '../fetch/wording.js';
import type { Repository } from '../git/repository.js';
import { KINDS } from '../operations/index.js';
import { Remote } from '../operations/push/replay/remote.js';
import { asResult } from '../operations/push/replay/transport.js';
import type { Terminal } from '../operations/types.js';
import type { Entry } from '../queue/entry.js';
import { leaveNews } from '../queue/news.js';
import { readQueue } from '../queue/read.js';
import { dequeue } from '../queue/write.js';
import { explain } from '../reasons/index.js';
import { withLock } from '../user/lock.js';
import { replaysAtPrompt } from '../user/settings.js';
import type { Workspace } from '../workspace/open.js';
import { type Verdict } from './judge.js';
import { withOpenQueue } from './open.js';
import { repositoryKey } from './stored-verdicts.js';

/** A request expires after this, as the agent that asked no longer needs it. */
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

async function serve(workspace: Workspace, before: Verdict, terminal: Terminal | undefined): Promise<Verdict> {
  const entry = before.entry as FetchEntry;
  async function fetchCopy(): Promise<Verdict> {
    const failure = await refreshCopy(workspace, new Remote(workspace, entry, terminal), entry.branches).catch(
      asResult,
    );
    return { ...before, state: failure?.state ?? 'done', reasons: failure ? [failure.reason] : [] };
  }
  const verdict = before.state === 'ready' ? await fetchCopy() : before;
  const [state, reason] = [verdict.state, explain(verdict.reasons)];
  if (state === 'done') markServed(workspace.repository, entry);
  else if (state === 'failed') {
    leaveNews(workspace.repository, [{ entry, lines: [requestLine(verdict)] }]);
    dequeue(entry, 'failed', reason);
  } else if (Math.abs(Date.now() - Date.parse(entry.askedAt)) > KEPT_MS) dequeue(entry, 'dropped', reason);
  return verdict;
}

export async function serveRequests(repository: Repository, terminal?: Terminal): Promise<Verdict[] | 'busy'> {
  const read = async (): Promise<Entry[]> => (await readQueue(repository, KINDS)).entries;
  if (!(await read()).some(isRequest)) return [];
  return withLock(`${repositoryKey(repository.commonDir)}-requests`, 0, async () => {
    const entries = await read();
    return withOpenQueue(repository, { entries, dropped: [], terminal }, async (queue) => {
      const verdicts: Verdict[] = [];
      for (const request of queue.requests()) verdicts.push(await serve(queue.workspace, request, terminal));
      return verdicts;
    });
  });
}
