// Carries out the plan of ../plan/. This half asks git and the remote, and decides nothing that the plan can.

import { isDeepStrictEqual } from 'node:util';
import { swallow } from '../../../base/debug.js';
import { shortList } from '../../../base/text.js';
import { lstat } from '../../../gate/look.js';
import { wouldRun } from '../../../git/hook.js';
import { isBranch, refLabel } from '../../../git/refs.js';
import { isFetchedFrom } from '../../../git/remotes.js';
import { urlToCopy } from '../../../git/target.js';
import type { Entry } from '../../../queue/entry.js';
import type { Forecast } from '../../../reasons/cures.js';
import { doubtOf, type Hold } from '../../../reasons/holds.js';
import { allowedRefs, urlHolds } from '../../../trust/holds.js';
import { fetchHolds, refreshCopy } from '../../fetch/replay/refresh.js';
import type { Dependency, ReplayContext, Replayer, Result } from '../../types.js';
import { forecastOf } from '../cures.js';
import { withUpdates, type PushEntry } from '../entry.js';
import { afterDelivery, afterRejections, recall, type PushMemory } from '../plan/memory.js';
import { planQueue } from '../plan/queue.js';
import { findStack } from '../plan/stack.js';
import { planStep } from '../plan/step.js';
import type { Plan, PlannedPush, QueueFacts, Step } from '../plan/types.js';
import { gatherFacts } from './facts.js';
import { pushHolds } from './holds.js';
import { tagsLeftBehind } from './left-behind.js';
import { hookOf, pendingHookTexts, runPendingHook, type HookText } from './pre-push.js';
import { Remote } from './remote.js';
import { diffPush, reviewPush, updateLines, type PushView } from './review.js';
import { send } from './send.js';
import { findSubmoduleDependencies } from './submodules.js';
import { recordPush } from './tracking.js';
import { asResult, liveRemote } from './transport.js';

/** What this replay has come to know about one planned push. */
interface Progress {
  planned: PlannedPush;
  /** The planned entry, or the branch as it is now if the user has chosen that. */
  chosen: PushEntry;
  dependency: Dependency | undefined;
  /** Set once its remote has answered. */
  answer?: { step: Step; remote: Remote };
  hooksAsShown?: HookText[];
  isSettled?: boolean;
}

/** The pushes of one queue. Each remote is asked once what it holds. */
export class Pusher implements Replayer<PushEntry> {
  readonly entries: PushEntry[];
  readonly replaced: Plan['retired'];
  readonly lastingHolds: Map<PushEntry, Hold>;
  memory: PushMemory;
  private readonly progress: Map<PushEntry, Progress>;
  private readonly remotes = new Map<string, Promise<Remote>>();

  static async open(context: ReplayContext<PushEntry>): Promise<Pusher> {
    const { workspace, own } = context;
    const facts = await gatherFacts(context);
    const plan = await planQueue(own, recall(context.memory, own), facts);
    const entries = plan.pushes.map(({ entry }) => entry);
    const dependencies = await findSubmoduleDependencies(workspace, entries);
    return new Pusher(context, facts, await allowedRefs(workspace.trust), plan, dependencies);
  }

  private constructor(
    private readonly context: ReplayContext<PushEntry>,
    private readonly facts: QueueFacts,
    private readonly isAllowed: (ref: string) => boolean,
    { pushes, retired, memory }: Plan,
    dependencies: ReadonlyMap<PushEntry, Dependency>,
  ) {
    this.entries = pushes.map(({ entry }) => entry);
    this.replaced = retired;
    this.memory = memory;
    this.lastingHolds = new Map(
      pushes.flatMap(({ entry, lastingHold }) => (lastingHold ? [[entry, lastingHold]] : [])),
    );
    this.progress = new Map(
      pushes.map((planned) => [
        planned.entry,
        { planned, chosen: planned.entry, dependency: dependencies.get(planned.entry) },
      ]),
    );
  }

  current(entry: PushEntry): PushEntry {
    const { answer, chosen } = this.progressOf(entry);
    return answer?.step.entry ?? chosen;
  }

  holds(entry: PushEntry): Hold[] {
    const { holds, trust } = this.context.workspace;
    const { planned, dependency } = this.progressOf(entry);
    const { updates } = this.viewOf(entry);
    return [
      ...holds,
      ...urlHolds(entry.url, trust),
      ...planned.holds,
      ...updates.flatMap((update) => this.facts.whyTakenBack(update) ?? []),
      ...(dependency ? [dependency.hold] : []),
      ...pushHolds(this.current(entry), updates, this.isAllowed),
    ];
  }

  waitsFor(entry: PushEntry, hasGoneOut: (other: Entry) => boolean): Entry[] {
    return [...this.progressOf(entry).planned.after, ...this.facts.tags.carriersOf(entry, this.entries, hasGoneOut)];
  }

  dependencyOf(entry: PushEntry): Dependency | undefined {
    return this.progressOf(entry).dependency;
  }

  stackOf(entry: PushEntry, others: readonly PushEntry[]): Promise<Entry[]> {
    return findStack(entry, others, this.facts);
  }

  forecast(entry: PushEntry): Promise<Forecast | undefined> {
    return forecastOf(entry, this.memory, this.facts);
  }

  prepare(entry: PushEntry): Promise<Result | undefined> {
    return this.askRemote(entry).catch(asResult);
  }

  async review(entry: PushEntry): Promise<string[]> {
    const { workspace } = this.context;
    const hooks = await pendingHookTexts(workspace, this.current(entry));
    this.progressOf(entry).hooksAsShown = hooks;
    const isDoubted = this.holds(entry).some(doubtOf);
    return reviewPush(workspace, entry, { ...this.viewOf(entry), hooks, isDoubted });
  }

  diff(entry: PushEntry): Promise<string[]> {
    return diffPush(this.context.workspace, this.viewOf(entry));
  }

  async newer(entry: PushEntry): Promise<{ lines: string[]; take(): Promise<void> } | undefined> {
    const { workspace } = this.context;
    const view = this.viewOf(entry);
    const moved = view.updates.flatMap((update) => {
      const oid = isBranch(update.source ?? '') ? workspace.refs.get(update.source ?? '') : undefined;
      return oid && oid !== update.oid ? [{ ...update, oid }] : [];
    });
    if (moved.length === 0) return undefined;
    const lines = await Promise.all(moved.map((update) => updateLines(workspace, update, view.remoteRefs)));
    const take = async (): Promise<void> => {
      const progress = this.progressOf(entry);
      const tips = new Map(moved.map(({ source, oid }) => [source, oid]));
      const updates = progress.chosen.updates.map((one) => ({ ...one, oid: tips.get(one.source) ?? one.oid }));
      // The hook has not seen these commits.
      const chosen = withUpdates(
        { ...progress.chosen, hookPending: wouldRun(await hookOf(workspace, entry)) },
        updates,
      );
      progress.chosen = chosen;
      progress.dependency = (await findSubmoduleDependencies(workspace, [chosen])).get(chosen);
      if (progress.answer) await this.plan(entry, progress.answer.remote);
    };
    return { lines: lines.flat(), take };
  }

  perform(entry: PushEntry): Promise<Result> {
    return this.deliver(entry).catch(asResult);
  }

  private progressOf(entry: PushEntry): Progress {
    return this.progress.get(entry) as Progress;
  }

  private viewOf(entry: PushEntry): PushView {
    const { answer, chosen } = this.progressOf(entry);
    return answer ? { updates: answer.step.lacking, remoteRefs: answer.remote.refs } : { updates: chosen.updates };
  }

  private remoteOf(entry: PushEntry): Promise<Remote> {
    const key = `${entry.remote} ${entry.url}`;
    const remote = this.remotes.get(key) ?? new Remote(this.context.workspace, entry, this.context.terminal).refresh();
    this.remotes.set(key, remote);
    return remote;
  }

  private async plan(entry: PushEntry, remote: Remote): Promise<Step> {
    const progress = this.progressOf(entry);
    const isTracked = entry.remote !== null && isFetchedFrom(this.context.workspace.config, entry.remote, entry.url);
    const step = await planStep(progress.chosen, this.memory, remote, { isTracked });
    if (step.action !== 'fail') progress.answer = { step, remote };
    return step;
  }

  private async askRemote(entry: PushEntry): Promise<Result | undefined> {
    // While an earlier push of the same ref may yet go out, what the remote holds now settles nothing.
    const isPending = (other: PushEntry): boolean => !this.progressOf(other).isSettled && Boolean(lstat(other.file));
    if (this.progressOf(entry).planned.after.some(isPending)) return undefined;
    const remote = await this.remoteOf(entry);
    const step = await this.plan(entry, remote);
    if (step.action === 'fail') return { state: 'failed', reason: step.reason };
    if (step.action === 'retire') return this.settle(entry, step, remote, { reason: { code: 'remote-had-it' } });
    if (step.action !== 'hold') return undefined;
    // A web page in place of the remote's answer reads as a remote with no refs.
    if (remote.refs.size === 0) await remote.requireGitServer();
    return { state: 'held', reason: step.reason };
  }

  private async deliver(entry: PushEntry): Promise<Result> {
    const { workspace } = this.context;
    const { answer, hooksAsShown, planned } = this.progressOf(entry);
    if (!answer) return { state: 'held', reason: { code: 'behind-same-ref' } };
    const { step, remote } = answer;
    if (step.entry.hookPending) {
      if (!isDeepStrictEqual(hooksAsShown, await pendingHookTexts(workspace, step.entry)))
        return { state: 'held', reason: { code: 'hook-changed' } };
      const ending = await runPendingHook(workspace, step.entry, step.lacking, remote.refs);
      if (ending) return { state: 'failed', reason: { code: 'hook-failed', ending } };
    }
    const hasBranches = step.lacking.some(({ destination }) => isBranch(destination));
    const notes = hasBranches ? await tagsLeftBehind(workspace, step.entry, this.entries, remote.refs) : [];
    const { reason, rejections, said } = await send(workspace, remote, step, planned.contained, this.facts.tags);
    if (reason === null) return this.settle(entry, step, remote, { reason, notes, results: said });
    this.memory = afterRejections(this.memory, entry, rejections);
    const behind = rejections.filter(({ refusal }) => !refusal).map(({ update }) => update.destination);
    if (behind.length > 0 && this.mayFetch(entry)) await refreshCopy(workspace, remote, behind).catch(swallow);
    return { state: 'failed', reason };
  }

  /** An agent with no network can rebase only on rw's copy of the remote. A yes to a push is no yes to a fetch. */
  private mayFetch(entry: PushEntry): boolean {
    const { workspace } = this.context;
    const name = liveRemote(workspace, entry);
    const isCopied = name !== null && urlToCopy(workspace.config, name, workspace.repository.worktree) === entry.url;
    return isCopied && [...fetchHolds(workspace, entry), ...this.context.refusalsAt(entry.url)].length === 0;
  }

  /** The workspace is brought up to date first: if rw is killed in between, the entry is still there to finish the job. */
  private async settle(
    entry: PushEntry,
    step: Step,
    remote: Remote,
    result: Omit<Result & { state: 'done' }, 'state'>,
  ): Promise<Result> {
    const problems = await recordPush(this.context.workspace, entry, step.entry.updates, remote.refs);
    this.memory = afterDelivery(this.memory, entry);
    this.progressOf(entry).isSettled = true;
    const names = step.leftOut.map(({ destination }) => refLabel(destination));
    const leftOut = `--follow-tags left out ${shortList(names, 3)}: no branch of the remote is known to lead there`;
    const notes = [...problems, ...(names.length > 0 ? [leftOut] : []), ...(result.notes ?? [])];
    return { ...result, state: 'done', notes };
  }
}
