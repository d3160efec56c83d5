import { isDeepStrictEqual } from 'node:util';
import { shortList } from '../../../base/text.js';
import { lstat } from '../../../gate/look.js';
import { wouldRun } from '../../../git/hook.js';
import { isBranch, isTag, refLabel, shortRef } from '../../../git/refs.js';
import { isFetchedFrom } from '../../../git/remotes.js';
import type { Entry } from '../../../queue/entry.js';
import { allowedRefs, urlHolds, type Hold } from '../../../trust/holds.js';
import type { Workspace } from '../../../trust/workspace.js';
import type { ReplayContext, Replayer, Result, Terminal } from '../../types.js';
import { isForced, isOrdinary, rebaseCure, summarizePush, type PushEntry, type Update } from '../entry.js';
import { believedTip, fitForce, objectToDeletion, resolveDestination, strayTags } from './fit.js';
import { pushHolds } from './holds.js';
import { tagsLeftBehind } from './left-behind.js';
import { forget, inheritanceKey, refKey, type PushMemory } from './memory.js';
import { hookOf, pendingHookTexts, runPendingHook, type HookText } from './pre-push.js';
import { readPushQueue, type PushQueue } from './queue.js';
import { Remote } from './remote.js';
import { diffPush, reviewPush, updateLines, type PushView } from './review.js';
import { recordPush } from './tracking.js';
import { Transport, TransportError } from './transport.js';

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
  readonly replaced: PushQueue['replaced'];
  readonly lastingHolds: PushQueue['lastingHolds'];
  readonly memory: PushMemory;
  private readonly remotes = new Map<string, Promise<Remote>>();
  /** For each entry whose remote has answered: what that holds, and what it lacks. */
  private readonly answered = new Map<PushEntry, PushView>();
  private readonly hooksAsShown = new Map<PushEntry, HookText[]>();
  private readonly leftOut = new Map<PushEntry, string>();
  private readonly settled = new Set<PushEntry>();

  static async open(context: ReplayContext<PushEntry>): Promise<Pusher> {
    const { workspace, terminal } = context;
    return new Pusher(workspace, await readPushQueue(context), await allowedRefs(workspace.trust), terminal);
  }

  private constructor(
    private readonly workspace: Workspace,
    private readonly queue: PushQueue,
    private readonly isAllowed: (ref: string) => boolean,
    private readonly terminal: Terminal | undefined,
  ) {
    ({ replaced: this.replaced, lastingHolds: this.lastingHolds, memory: this.memory } = queue);
  }

  holds(entry: PushEntry): Hold[] {
    const { holds, trust } = this.workspace;
    const { updates } = this.viewOf(entry);
    return [
      ...holds,
      ...urlHolds(entry.url, trust),
      ...this.queue.order.holds(entry),
      ...updates.flatMap((update) => this.queue.history.holds.get(update) ?? []),
      ...pushHolds(entry, updates, this.isAllowed),
    ];
  }

  waitsFor(entry: PushEntry, hasGoneOut: (other: Entry) => boolean): Entry[] {
    const { order, tags, entries } = this.queue;
    return [...order.before(entry), ...tags.carriersOf(entry, entries, hasGoneOut)];
  }

  async forecast(entry: PushEntry): Promise<string | undefined> {
    for (const update of entry.updates.filter((one) => isOrdinary(one) && isBranch(one.destination))) {
      const tip = believedTip({ entry, update }, this.memory);
      if (tip === null || (await this.queue.history.notIn(update.oid ?? '', [tip])).size === 0) continue;
      const name = shortRef(update.destination);
      const rewrite = tip === update.base ? '; or, if you rewrote it on purpose, push with --force-with-lease' : '';
      return `${name} will be rejected: ${rebaseCure(entry, name)}${rewrite}`;
    }
    return undefined;
  }

  prepare(entry: PushEntry): Promise<Result | undefined> {
    return this.askRemote(entry).catch(asResult);
  }

  async review(entry: PushEntry): Promise<string[]> {
    const hooks = await pendingHookTexts(this.workspace, entry);
    this.hooksAsShown.set(entry, hooks);
    const isDoubted = this.holds(entry).some(({ doubt }) => doubt);
    return reviewPush(this.workspace, entry, { ...this.viewOf(entry), hooks, isDoubted });
  }

  diff(entry: PushEntry): Promise<string[]> {
    return diffPush(this.workspace, this.viewOf(entry));
  }

  async newer(entry: PushEntry): Promise<{ lines: string[]; take(): Promise<void> } | undefined> {
    const { workspace } = this;
    const view = this.viewOf(entry);
    const moved = view.updates.flatMap((update) => {
      const oid = isBranch(update.source ?? '') ? workspace.refs.get(update.source ?? '') : undefined;
      return oid && oid !== update.oid ? [{ update, oid }] : [];
    });
    if (moved.length === 0) return undefined;
    const lines = await Promise.all(
      moved.map(({ update, oid }) => updateLines(workspace, { ...update, oid }, view.remoteRefs)),
    );
    const take = async (): Promise<void> => {
      for (const { update, oid } of moved) this.queue.history.holds.delete(Object.assign(update, { oid }));
      // The hook has not seen these commits.
      entry.hookPending = wouldRun(await hookOf(workspace, entry));
      entry.summary = summarizePush(entry);
    };
    return { lines: lines.flat(), take };
  }

  perform(entry: PushEntry): Promise<Result> {
    return this.deliver(entry).catch(asResult);
  }

  private viewOf(entry: PushEntry): PushView {
    return this.answered.get(entry) ?? { updates: entry.updates };
  }

  private remoteOf(entry: PushEntry): Promise<Remote> {
    const key = `${entry.remote} ${entry.url}`;
    const remote =
      this.remotes.get(key) ??
      new Remote(new Transport(this.workspace, entry, this.terminal), this.workspace.view).refresh();
    this.remotes.set(key, remote);
    return remote;
  }

  private async askRemote(entry: PushEntry): Promise<Result | undefined> {
    // While an earlier push of the same ref may yet go out, what the remote holds now settles nothing.
    if (this.queue.order.before(entry).some((other) => !this.settled.has(other) && lstat(other.file))) return undefined;
    const remote = await this.remoteOf(entry);
    for (const update of entry.updates) {
      await fitForce(this.workspace.view, { entry, update }, this.memory, remote.refs.get(update.destination) ?? null);
      const objection = resolveDestination(update, remote.refs);
      if (objection) return { state: 'failed', reason: objection };
    }
    // Where a newer push has replaced a branch of this one, its tags follow that push.
    if (!this.memory.trimmed[entry.digest]) await this.leaveOutStrayTags(entry, remote);
    entry.summary = summarizePush(entry);
    const updates = await remote.lacking(entry.updates);
    if (updates.length === 0) return this.settle(entry, remote, 'the remote already had it');
    const objection = objectToDeletion(entry.updates, remote.refs);
    if (objection) return { state: 'failed', reason: objection };
    const isTracked = entry.remote !== null && isFetchedFrom(this.workspace.config, entry.remote, entry.url);
    const gone = updates.find(
      ({ destination, base, oid }) => isTracked && base && oid && !remote.refs.has(destination),
    );
    // A web page in place of the remote's answer reads as a remote with no refs.
    if (gone && remote.refs.size === 0) await remote.requireGitServer();
    this.answered.set(entry, { updates, remoteRefs: remote.refs });
    return (
      gone && {
        state: 'held',
        reason: `${shortRef(gone.destination)} is gone from the remote, and this would bring it back`,
      }
    );
  }

  private async leaveOutStrayTags(entry: PushEntry, remote: Remote): Promise<void> {
    const stray = await strayTags(this.workspace.view, entry.updates, remote.refs);
    if (stray.size === 0) return;
    entry.updates = entry.updates.filter((update) => !stray.has(update));
    const names = [...stray].map(({ destination }) => refLabel(destination));
    this.leftOut.set(
      entry,
      `--follow-tags left out ${shortList(names, 3)}: no branch of the remote is known to lead there`,
    );
  }

  private async deliver(entry: PushEntry): Promise<Result> {
    const { workspace } = this;
    const remote = await this.remoteOf(entry);
    const { updates } = this.viewOf(entry);
    if (
      entry.hookPending &&
      !isDeepStrictEqual(this.hooksAsShown.get(entry), await pendingHookTexts(workspace, entry))
    ) {
      return { state: 'held', reason: 'its pre-push hook changed while it was being shown' };
    }
    const hookProblem = entry.hookPending ? await runPendingHook(workspace, entry, updates, remote.refs) : null;
    if (hookProblem) return { state: 'failed', reason: hookProblem };
    const hasBranches = updates.some(({ destination }) => isBranch(destination));
    const leftBehind = hasBranches ? await tagsLeftBehind(workspace, entry, this.queue.entries, remote.refs) : [];
    const rejection = await this.send(entry, updates, remote);
    if (rejection === null) return this.settle(entry, remote, null, leftBehind);
    await this.afterRejection(entry, remote);
    return { state: 'failed', reason: rejection };
  }

  /** Branches first, and then only the tags that carry no commit of a rejected branch. */
  private async send(entry: PushEntry, updates: readonly Update[], remote: Remote): Promise<string | null> {
    if (entry.atomic) return remote.push(entry, updates);
    const branches = updates.filter(({ destination }) => !isTag(destination));
    const rejection = await remote.push(entry, branches);
    const [arrived, rejected] = [true, false].map((has) =>
      branches.filter((update) => remote.holds(update) === has),
    ) as [Update[], Update[]];
    const isFree = (tag: Update): boolean =>
      rejection === null || !this.queue.tags.carries([tag], entry.url, rejected, arrived);
    const tagRejection = await remote.push(
      entry,
      updates.filter((update) => isTag(update.destination) && isFree(update)),
    );
    return rejection ?? tagRejection;
  }

  private async afterRejection(entry: PushEntry, remote: Remote): Promise<void> {
    await recordPush(
      this.workspace,
      entry,
      entry.updates.filter((update) => remote.holds(update)),
      remote.refs,
    );
    for (const update of entry.updates.filter((one) => !remote.holds(one) && isBranch(one.destination))) {
      // Plain git would have sent the pushes that this one replaced, up to the first bad one.
      for (const { older, newer, isContained } of this.queue.replacements) {
        if (newer.update !== update || !isContained || isForced(older.update) || older.entry.hookPending) continue;
        if ((await remote.push(older.entry, await remote.lacking([older.update]))) !== null) break;
        await recordPush(this.workspace, older.entry, [older.update], remote.refs);
      }
      const tip = remote.refs.get(update.destination);
      if (tip) this.memory.rejectedAt[refKey(entry, update)] = tip;
      const inherited = this.memory.inherited[inheritanceKey(entry, update)];
      if (inherited) inherited.forced = null;
    }
  }

  /** The workspace is brought up to date first: if rw is killed in between, the entry is still there to finish the job. */
  private async settle(entry: PushEntry, remote: Remote, reason: string | null, more: string[] = []): Promise<Result> {
    const notes = await recordPush(this.workspace, entry, entry.updates, remote.refs);
    forget(this.memory, entry);
    this.settled.add(entry);
    return { state: 'done', reason, notes: [notes, this.leftOut.get(entry) ?? [], more].flat() };
  }
}
