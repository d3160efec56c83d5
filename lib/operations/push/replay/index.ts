import { isDeepStrictEqual } from 'node:util';
import { lstat } from '../../../base/files.js';
import { notContained } from '../../../git/history.js';
import { isBranch, isTag, shortRef } from '../../../git/refs.js';
import { isFetchedFrom } from '../../../git/remotes.js';
import type { Entry } from '../../../queue/entry.js';
import { urlHolds, type Hold } from '../../../trust/holds.js';
import type { Workspace } from '../../../trust/workspace.js';
import type { ReplayContext, Replayer, Result } from '../../types.js';
import { isOrdinary, type PushEntry, type Update } from '../entry.js';
import { checkHistory, type History } from './history.js';
import { pushHolds } from './holds.js';
import { pushOrder } from './order.js';
import { pendingHookTexts, runPendingHook, type HookText } from './pre-push.js';
import { Remote } from './remote.js';
import { reviewPush, type PushView } from './review.js';
import { recordPush } from './tracking.js';
import { Transport, TransportError } from './transport.js';

function soleBranch({ updates, pushOptions }: PushEntry): Update | undefined {
  const [update, ...others] = updates;
  const isPlain = others.length === 0 && pushOptions.length === 0;
  return update && isPlain && isOrdinary(update) && isBranch(update.destination) ? update : undefined;
}

/** Git's failure to talk to the remote, as a result. Any other error is not the entry's, and is thrown on. */
function asResult(error: unknown): Result {
  if (!(error instanceof TransportError)) throw error;
  if (error.kind === 'refused') return { state: 'failed', reason: error.message };
  const reason =
    error.kind === 'needs-password'
      ? 'it needs a password or a key'
      : `the remote cannot be reached (${error.message})`;
  return { state: error.kind, reason };
}

/** The pushes of one queue. Each remote is asked once what it holds. */
export class Pusher implements Replayer<PushEntry> {
  private readonly workspace: Workspace;
  private readonly remotes = new Map<string, Promise<Remote>>();
  /** For each entry whose remote has answered: what that holds, and what it lacks. */
  private readonly answered = new Map<PushEntry, PushView>();
  private readonly hooksAsShown = new Map<PushEntry, HookText[]>();
  /** Whether the joint push that an entry was part of arrived. */
  private readonly joined = new Map<PushEntry, boolean>();
  readonly waitsFor: (entry: PushEntry) => PushEntry[];

  static async open(context: ReplayContext<PushEntry>): Promise<Pusher> {
    return new Pusher(
      context,
      await checkHistory(
        context.workspace,
        context.own.flatMap(({ updates }) => updates),
      ),
    );
  }

  private constructor(
    private readonly context: ReplayContext<PushEntry>,
    private readonly history: History,
  ) {
    this.workspace = context.workspace;
    this.waitsFor = pushOrder(context.own, history.commitOf);
  }

  holds(entry: PushEntry): Hold[] {
    const { holds, trust, folders } = this.workspace;
    const { updates } = this.answered.get(entry) ?? entry;
    return [
      ...holds,
      ...urlHolds(entry.url, trust, folders),
      ...updates.flatMap((update) => this.history.holds.get(update) ?? []),
      ...pushHolds(entry, updates, trust),
    ];
  }

  carriesCommitsOf(entry: PushEntry): Entry[] {
    const isOnlyTags = ({ updates }: PushEntry): boolean => updates.every(({ destination }) => isTag(destination));
    return isOnlyTags(entry) ? this.waitsFor(entry).filter((other) => !isOnlyTags(other)) : [];
  }

  prepare(entry: PushEntry): Promise<Result | undefined> {
    return this.askRemote(entry).catch(asResult);
  }

  async review(entry: PushEntry): Promise<string[]> {
    const hooks = await pendingHookTexts(this.workspace, entry);
    this.hooksAsShown.set(entry, hooks);
    const isDoubted = this.holds(entry).some(({ doubt }) => doubt);
    return reviewPush(this.workspace, entry, { updates: entry.updates, ...this.answered.get(entry), hooks, isDoubted });
  }

  perform(entry: PushEntry): Promise<Result> {
    return this.deliver(entry).catch(asResult);
  }

  private remoteOf(entry: PushEntry): Promise<Remote> {
    const key = `${entry.remote} ${entry.url}`;
    const remote =
      this.remotes.get(key) ?? new Remote(new Transport(this.workspace, entry, this.context.terminal)).refresh();
    this.remotes.set(key, remote);
    return remote;
  }

  private async askRemote(entry: PushEntry): Promise<Result | undefined> {
    const remote = await this.remoteOf(entry);
    if (this.joined.get(entry)) return this.settle(entry, remote, null);
    const updates = await remote.lacking(entry.updates);
    if (updates.length === 0) return this.settle(entry, remote, 'the remote already had it');
    this.answered.set(entry, { updates, remoteRefs: remote.refs });
    const isTracked = entry.remote !== null && isFetchedFrom(this.workspace.config, entry.remote, entry.url);
    const gone = updates.find(
      ({ destination, base, oid }) => isTracked && base && oid && !remote.refs.has(destination),
    );
    return (
      gone && {
        state: 'held',
        reason: `${shortRef(gone.destination)} is gone from the remote, and this would bring it back`,
      }
    );
  }

  private async deliver(entry: PushEntry): Promise<Result> {
    const { workspace } = this;
    const remote = await this.remoteOf(entry);
    const { updates } = this.answered.get(entry) ?? entry;
    if (await this.pushSeries(entry, remote)) return this.settle(entry, remote, null);
    if (
      entry.hookPending &&
      !isDeepStrictEqual(this.hooksAsShown.get(entry), await pendingHookTexts(workspace, entry))
    ) {
      return { state: 'held', reason: 'its pre-push hook changed while it was being shown' };
    }
    const hookProblem = entry.hookPending ? await runPendingHook(workspace, entry, updates, remote.refs) : null;
    const rejection = hookProblem ?? (await remote.push(entry, updates));
    if (rejection === null) return this.settle(entry, remote, null);
    const landed = entry.updates.filter(({ destination, oid }) => (remote.refs.get(destination) ?? null) === oid);
    await recordPush(workspace, entry, landed, remote.refs);
    return { state: 'failed', reason: rejection };
  }

  /** Sends the last of the ready pushes of one branch that follow each other, if it contains them all. */
  private async pushSeries(first: PushEntry, remote: Remote): Promise<boolean> {
    const { own } = this.context;
    const destination = soleBranch(first)?.destination;
    const isAlike = (entry: PushEntry): boolean =>
      entry.url === first.url &&
      soleBranch(entry)?.destination === destination &&
      this.holds(entry).length === 0 &&
      !this.joined.has(entry) &&
      Boolean(lstat(entry.file));
    const rest = own.slice(own.indexOf(first));
    const series = rest.slice(
      0,
      [...rest, undefined].findIndex((entry) => !entry || !isAlike(entry)),
    );
    const oids = series.flatMap((entry) => soleBranch(entry)?.oid ?? []);
    const last = series.at(-1);
    if (!last || oids.length < 2 || (await notContained(this.workspace.view, oids, oids.slice(-1))).size > 0)
      return false;
    const hasArrived = (await remote.push(last, last.updates)) === null;
    for (const entry of series) this.joined.set(entry, hasArrived);
    return hasArrived;
  }

  /** The workspace is brought up to date first: if rw is killed in between, the entry is still there to finish the job. */
  private async settle(entry: PushEntry, remote: Remote, reason: string | null): Promise<Result> {
    return { state: 'done', reason, notes: await recordPush(this.workspace, entry, entry.updates, remote.refs) };
  }
}
