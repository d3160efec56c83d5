import { shortList, unique } from '../base/text.js';
import type { Repository } from '../git/repository.js';
import { isPush, type Item, type Update } from '../queue/entry.js';
import { destinationHolds, explainHold, requestHolds, type Hold } from '../queue/holds.js';
import { readQueue, type Problem } from '../queue/read.js';
import { readMarks, type Marks } from '../user/marks.js';
import { checkHistory, type History } from './history.js';
import { Backlog, replayOrder } from './order.js';
import { withWorkspace, type Workspace } from './workspace.js';

/** Everything that is known about a queue without asking a remote. */
export interface Survey {
  workspace: Workspace;
  history: History;
  marks: Marks;
  /** In the order of replay. */
  items: Item[];
}

export interface Verdict {
  item: Item;
  state: 'ready' | 'held' | 'failed';
  reason: string | null;
  /** What to type next. */
  next: string | null;
}

export function withSurvey<T>(repository: Repository, items: Item[], work: (survey: Survey) => Promise<T>): Promise<T> {
  return withWorkspace(repository, async (workspace) => {
    const history = await checkHistory(
      workspace,
      items.filter(isPush).flatMap(({ entry }) => entry.updates),
    );
    return work({
      workspace,
      history,
      marks: readMarks(repository.commonDir),
      items: replayOrder(items, history.commitOf),
    });
  });
}

/** Every reason why the entry needs a yes. For a push, `lacking` narrows it to what the remote does not have. */
export function holdsOf(
  { workspace, history, marks }: Survey,
  { entry, digest }: Item,
  lacking?: readonly Update[],
): Hold[] {
  const mark = marks[digest];
  if (entry.kind !== 'push') {
    if (mark?.state === 'failed') return [{ kind: 'marked', subject: `its last try failed (${mark.reason})` }];
    return [{ kind: mark?.state === 'started' ? 'cut-off' : entry.kind }];
  }
  const updates = lacking ?? entry.updates;
  return [
    ...destinationHolds(entry.url, workspace.standing),
    ...updates.flatMap((update) => history.holds.get(update) ?? []),
    ...requestHolds(entry, updates, workspace.standing),
    ...(mark?.state === 'held' ? [{ kind: 'marked', subject: mark.reason } as const] : []),
  ];
}

function explainHolds(holds: readonly Hold[]): string {
  return shortList(unique(holds.map(explainHold)), 3, '; ');
}

const reviewOrDrop = ({ entry: { id } }: Item, verb: string): string =>
  `rw-flush ${id} to ${verb} it, or rw drop ${id}`;

export function held(item: Item, holds: readonly Hold[]): Verdict {
  const isAboutTrust = holds.every(({ kind }) => ['untrusted', 'new-url', 'settings'].includes(kind));
  const next = reviewOrDrop(item, 'review') + (isAboutTrust ? '; rw init trusts the repository as it is now' : '');
  return { item, state: 'held', reason: explainHolds(holds), next };
}

export function failed(item: Item, reason: string): Verdict {
  return { item, state: 'failed', reason, next: reviewOrDrop(item, 'retry') };
}

export function behind(item: Item, blocker: Item): Verdict {
  const reason = `it waits for ${blocker.entry.id}, which has not gone out`;
  return { item, state: 'held', reason, next: reviewOrDrop(blocker, 'review') };
}

function judge(survey: Survey, item: Item, backlog: Backlog): Verdict {
  const mark = survey.marks[item.digest];
  if (mark?.state === 'failed') return failed(item, mark.reason);
  const holds = holdsOf(survey, item);
  const blocker = backlog.blockerOf(item);
  // A publish or a command always has a hold, so what it waits for says more.
  if (holds.length > 0 && (isPush(item) || !blocker)) return held(item, holds);
  return blocker ? behind(item, blocker) : { item, state: 'ready', reason: null, next: null };
}

export interface Assessment {
  verdicts: Verdict[];
  problems: Problem[];
}

/** What a replay would do, without contacting anything. */
export async function assess(repository: Repository): Promise<Assessment> {
  const { items, problems } = await readQueue(repository);
  if (items.length === 0) return { verdicts: [], problems };
  return withSurvey(repository, items, async (survey) => {
    const backlog = new Backlog(survey.history.commitOf);
    const verdicts = survey.items.map((item) => {
      const verdict = judge(survey, item, backlog);
      if (verdict.state !== 'ready') backlog.add(item);
      return verdict;
    });
    return { verdicts, problems };
  });
}
