import { isDeepStrictEqual } from 'node:util';
import { lstat } from '../base/files.js';
import { notContained } from '../git/history.js';
import { isBranch, shortRef } from '../git/refs.js';
import { isFetchedFrom } from '../git/remotes.js';
import { isOrdinary, isPush, type Item, type PushEntry, type Update } from '../queue/entry.js';
import { destinationHolds, explainHold, type Hold } from '../queue/holds.js';
import { behind, held, holdsOf } from './policy.js';
import { pendingHookTexts, runPendingHook } from './pre-push.js';
import { Remote } from './remote.js';
import { asOutcome, type Outcome, type Run } from './run.js';
import { recordPush } from './tracking.js';
import { Transport, TransportError } from './transport.js';
import type { Workspace } from './workspace.js';

type Push = Item<PushEntry>;

function soleBranch({ entry }: Push): Update | undefined {
  const [update, ...others] = entry.updates;
  const isPlain = others.length === 0 && entry.pushOptions.length === 0;
  return update && isPlain && isOrdinary(update) && isBranch(update.destination) ? update : undefined;
}

function vanishedHolds({ config }: Workspace, entry: PushEntry, lacking: readonly Update[], remote: Remote): Hold[] {
  if (entry.remote === null || !isFetchedFrom(config, entry.remote, entry.url)) return [];
  return lacking
    .filter(({ destination, base, oid }) => base !== null && oid !== null && !remote.refs.has(destination))
    .map(({ destination }) => ({ kind: 'vanished', subject: shortRef(destination) }));
}

/** Replays the pushes of one run. Each remote is asked once what it holds. */
export class Pusher {
  private readonly remotes = new Map<string, Promise<Remote>>();
  /** Entries whose joint push was rejected. One by one, the earlier of them may still get through. */
  private readonly separate = new Set<Item>();

  constructor(private readonly run: Run) {}

  /** May settle some of `following` too. The outcomes are in their order. */
  async replay(item: Push, following: readonly Item[]): Promise<Outcome[]> {
    try {
      return await this.deliver(item, following);
    } catch (error) {
      if (!(error instanceof TransportError)) throw error;
      if (error.kind === 'refused') return [this.run.fail(item, error.message, { keepsHold: true })];
      const needsPassword = error.kind === 'needs-password';
      const reason = needsPassword ? 'it needs a password or a key' : `the remote cannot be reached (${error.message})`;
      return [{ item, state: error.kind, reason, next: needsPassword ? 'rw-flush at a terminal' : null }];
    }
  }

  private remoteOf(entry: PushEntry): Promise<Remote> {
    const key = `${entry.remote} ${entry.url}`;
    const { survey, options } = this.run;
    const remote =
      this.remotes.get(key) ?? new Remote(new Transport(survey.workspace, entry, options.reviewer)).refresh();
    this.remotes.set(key, remote);
    return remote;
  }

  private async deliver(item: Push, following: readonly Item[]): Promise<Outcome[]> {
    const { run } = this;
    const { workspace } = run.survey;
    const { entry } = item;
    const blocker = run.backlog.blockerOf(item);
    const hookAsShown = pendingHookTexts(workspace, entry);
    const stay = (holds: Hold[]): Outcome[] => [asOutcome(blocker ? behind(item, blocker) : held(item, holds))];

    let agreed: Hold[] = [];
    if (destinationHolds(entry.url, workspace.standing).length > 0) {
      agreed = holdsOf(run.survey, item);
      if (blocker || !(await run.approve(item, agreed))) return stay(agreed);
    }
    run.options.onStart?.(item);
    const remote = await this.remoteOf(entry);
    const lacking = await remote.lacking(entry.updates);
    if (lacking.length === 0) return this.settle([item], remote, 'the remote already had it');
    if (blocker) return stay([]);

    run.refreshMarks();
    const vanished = vanishedHolds(workspace, entry, lacking, remote);
    if (vanished[0]) run.mark(item, { state: 'held', reason: explainHold(vanished[0]) });
    const holds = [...holdsOf(run.survey, item, lacking), ...vanished];
    const isNew = (hold: Hold): boolean => !agreed.some((other) => explainHold(other) === explainHold(hold));
    if (holds.some(isNew) && !(await run.approve(item, holds, { updates: lacking, remoteRefs: remote.refs })))
      return stay(holds);
    if (!lstat(item.file)) return [{ item, state: 'done', reason: 'it was dropped meanwhile', next: null }];

    const series = holds.length === 0 ? await this.seriesFrom(item, following) : [];
    const last = series.at(-1);
    if (last && (await remote.push(last.entry, last.entry.updates)) === null) return this.settle(series, remote, null);
    for (const member of series) this.separate.add(member);

    if (!isDeepStrictEqual(hookAsShown, pendingHookTexts(workspace, entry))) {
      return stay([{ kind: 'marked', subject: 'its pre-push hook changed while it was being shown' }]);
    }
    const hookProblem = entry.hookPending ? await runPendingHook(workspace, entry, lacking, remote.refs) : null;
    run.options.onStart?.(item);
    const rejection = hookProblem ?? (await remote.push(entry, lacking));
    if (rejection === null) return this.settle([item], remote, null);
    const landed = entry.updates.filter(({ destination, oid }) => (remote.refs.get(destination) ?? null) === oid);
    await recordPush(workspace, entry, landed, remote.refs);
    return [run.fail(item, rejection)];
  }

  /** The entry and the ready pushes of its branch that come straight after it, if the last contains them all. */
  private async seriesFrom(first: Push, following: readonly Item[]): Promise<Push[]> {
    const { run } = this;
    const destination = soleBranch(first)?.destination;
    if (destination === undefined || this.separate.has(first)) return [];
    const series = [first];
    for (const item of following) {
      const isAlike = isPush(item) && item.entry.url === first.entry.url && item.entry.remote === first.entry.remote;
      if (!isAlike || soleBranch(item)?.destination !== destination || !run.isSelected(item)) break;
      if (item.digest in run.survey.marks || holdsOf(run.survey, item).length > 0 || !lstat(item.file)) break;
      series.push(item);
    }
    const oids = series.flatMap((item) => soleBranch(item)?.oid ?? []);
    return series.length > 1 && (await notContained(run.survey.workspace.view, oids, oids.slice(-1))).size === 0
      ? series
      : [];
  }

  /** The workspace is brought up to date first: if rw is killed in between, the entry is still there to finish the job. */
  private async settle(items: readonly Push[], remote: Remote, reason: string | null): Promise<Outcome[]> {
    const recorded = items.filter(
      (item) => item === items.at(-1) || item.entry.updates.some(({ setUpstream }) => setUpstream),
    );
    const notes: string[] = [];
    for (const { entry } of recorded)
      notes.push(...(await recordPush(this.run.survey.workspace, entry, entry.updates, remote.refs)));
    return items.map((item) => this.run.done(item, reason, item === items.at(-1) ? notes : []));
  }
}
