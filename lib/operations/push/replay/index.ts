// Carries out the plan of ../plan/. This half asks git and the remote, and decides nothing that the plan can.

import { isDeepStrictEqual } from 'node:util';
import { swallow } from '../../../base/debug.js';
import { shortList } from '../../../base/text.js';
import { fetchHolds, refreshCopy } from '../../../fetch/refresh.js';
import type { Approval } from '../../../gate/approval.js';
import { lstat } from '../../../gate/look.js';
import { wouldRun } from '../../../git/hook.js';
import { isBranch, refLabel } from '../../../git/refs.js';
import { isFetchedFrom } from '../../../git/remotes.js';
import { urlToCopy } from '../../../git/target.js';
import type { Entry } from '../../../queue/entry.js';
import type { Cure, Forecast, Proviso } from '../../../reasons/cures.js';
import type { Hold } from '../../../reasons/holds.js';
import { pushUrlHolds, urlHolds } from '../../../trust/holds.js';
import { loginHolds } from '../../../trust/logins.js';
import { compileGlobs } from '../../../trust/ref-globs.js';
import type { Dependency, ReplayContext, Replayer, Result } from '../../types.js';
import { maskSecrets } from '../content/secrets.js';
import { cureForHolds, forecastOf } from '../cures.js';
import { withUpdates, type PushEntry, type Update } from '../entry.js';
import { findUnseenLoss } from '../plan/force.js';
import {
  afterDelivery,
  afterRejections,
  afterUpstreams,
  recall,
  withCurrentUpstreams,
  type PushMemory,
} from '../plan/memory.js';
import { planQueue } from '../plan/queue.js';
import { findStack } from '../plan/stack.js';
import { planStep } from '../plan/step.js';
import type { PlannedPush, PushPlan, PushStep, QueueFacts } from '../plan/types.js';
import { gatherFacts } from './facts.js';
import { tagsLeftBehind } from './left-behind.js';
import { hookOf, pendingHookTexts, runPendingHook, type HookText } from './pre-push.js';
import { Remote } from './remote.js';
import { briefPush, diffPush, hookLines, reviewPush, updateLines, type PushView } from './review.js';
import { Routine, type Assessment } from './routine.js';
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
  /** Predicted at first, and confirmed with each answer. */
  assessment: Assessment;
  /** It was shown as held, so the user may rely on it not going out. It then stays held. */
  wasShownHeld: boolean;
  /** Set once its remote has answered. */
  answer?: { step: PushStep; remote: Remote };
  hooksAsShown?: HookText[];
  isSettled?: boolean;
}

/** The pushes of one queue. Each remote is asked once what it holds. */
export class Pusher implements Replayer<PushEntry> {
  readonly entries: PushEntry[];
  readonly replaced: PushPlan['retired'];
  readonly lastingHolds: Map<PushEntry, Hold>;
  memory: PushMemory;
  private readonly progress: Map<PushEntry, Progress>;
  private readonly queuedBefore: Set<string>;
  private readonly remotes = new Map<string, Promise<Remote>>();
  /** The yes to the entry whose turn it is. */
  private approval: Approval | undefined;

  static async open(context: ReplayContext<PushEntry>): Promise<Pusher> {
    const { workspace, own } = context;
    const facts = await gatherFacts(context);
    const plan = await planQueue(own, recall(context.memory, own), facts);
    const entries = plan.pushes.map(({ entry }) => entry);
    const dependencies = await findSubmoduleDependencies(workspace, entries);
    const routine = new Routine(workspace, await compileGlobs(workspace.trust?.only ?? []), facts.tags);
    const assessments = await routine.predict(entries, plan.memory.defaultBranches ?? {});
    return new Pusher(context, facts, routine, plan, dependencies, assessments);
  }

  private constructor(
    private readonly context: ReplayContext<PushEntry>,
    private readonly facts: QueueFacts,
    private readonly routine: Routine,
    { pushes, retired, memory }: PushPlan,
    dependencies: ReadonlyMap<PushEntry, Dependency>,
    assessments: ReadonlyMap<PushEntry, Assessment>,
  ) {
    this.queuedBefore = new Set(context.workspace.trust?.queuedBefore);
    this.entries = pushes.map(({ entry }) => entry);
    this.replaced = retired;
    this.memory = memory;
    this.lastingHolds = new Map(
      pushes.flatMap(({ entry, lastingHold }) => (lastingHold ? [[entry, lastingHold]] : [])),
    );
    this.progress = new Map(
      pushes.map((planned) => [
        planned.entry,
        {
          planned,
          chosen: planned.entry,
          dependency: dependencies.get(planned.entry),
          assessment: assessments.get(planned.entry) as Assessment,
          wasShownHeld: Boolean(assessments.get(planned.entry)?.holds.length),
        },
      ]),
    );
  }

  current(entry: PushEntry): PushEntry {
    const { answer, chosen } = this.progressOf(entry);
    return answer?.step.entry ?? chosen;
  }

  holds(entry: PushEntry): Hold[] {
    const { holds, trust, unaskedEnv } = this.context.workspace;
    const { planned, dependency, assessment } = this.progressOf(entry);
    const { updates } = this.viewOf(entry);
    return [
      ...holds,
      ...urlHolds(entry.url, trust),
      ...pushUrlHolds(entry.url, trust),
      ...loginHolds(entry.logins ?? {}, unaskedEnv),
      ...(this.queuedBefore.has(entry.digest) ? [{ code: 'before-trust' } as const] : []),
      ...planned.holds,
      ...updates.flatMap((update) => this.facts.whyTakenBack(update) ?? []),
      ...(dependency ? [dependency.hold] : []),
      ...assessment.holds,
    ];
  }

  cureFor(entry: PushEntry, holds: readonly Hold[]): Cure | undefined {
    return cureForHolds(entry, holds, this.facts.tags, this.context.workspace.refs);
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

  async forecast(entry: PushEntry): Promise<{ forecast?: Forecast; proviso?: Proviso }> {
    return {
      forecast: await forecastOf(entry, this.memory, this.facts),
      proviso: this.progressOf(entry).assessment.proviso,
    };
  }

  prepare(entry: PushEntry, approval?: Approval): Promise<Result | undefined> {
    this.approval = approval;
    return this.askRemote(entry).catch(asResult);
  }

  async review(entry: PushEntry): Promise<string[]> {
    const { workspace } = this.context;
    const hooks = await pendingHookTexts(workspace, this.current(entry));
    this.progressOf(entry).hooksAsShown = hooks;
    const view = { ...this.viewOf(entry), files: this.progressOf(entry).assessment.files, holds: this.holds(entry) };
    return [...this.masked(await reviewPush(workspace, entry, view)), ...hookLines(hooks)];
  }

  brief(entry: PushEntry): Promise<string | undefined> {
    return briefPush(this.context.workspace, entry);
  }

  async diff(entry: PushEntry): Promise<string[]> {
    return this.masked(await diffPush(this.context.workspace, this.viewOf(entry)));
  }

  async newer(entry: PushEntry): Promise<{ lines: string[]; take(): Promise<void> } | undefined> {
    const { workspace } = this.context;
    const view = this.viewOf(entry);
    const moved = view.updates.flatMap((update) => {
      const oid = isBranch(update.source ?? '') ? workspace.refs.get(update.source ?? '') : undefined;
      return oid && oid !== update.oid ? [{ ...update, oid }] : [];
    });
    if (moved.length === 0) return undefined;
    const lines = await Promise.all(moved.map((update) => updateLines(workspace, update, view)));
    // The new commits are read now, so that a secret in a message is not shown.
    await this.routine.predict([withUpdates(entry, moved)], {});
    const take = async (): Promise<void> => {
      const progress = this.progressOf(entry);
      const tips = new Map(moved.map(({ source, oid }) => [source, oid]));
      const updates = progress.chosen.updates.map((one) => ({ ...one, oid: tips.get(one.source) ?? one.oid }));
      // The hook has not seen these commits.
      const chosen = withUpdates(
        { ...progress.chosen, hookPending: wouldRun(await hookOf(workspace, entry)), hookSkipped: false },
        updates,
      );
      progress.chosen = chosen;
      progress.dependency = (await findSubmoduleDependencies(workspace, [chosen])).get(chosen);
      progress.assessment = (await this.routine.predict([chosen], this.memory.defaultBranches ?? {})).get(
        chosen,
      ) as Assessment;
      if (progress.answer) await this.plan(entry, progress.answer.remote);
    };
    return { lines: this.masked(lines.flat()), take };
  }

  perform(entry: PushEntry, approval?: Approval): Promise<Result> {
    this.approval = approval;
    return this.deliver(entry).catch(asResult);
  }

  private progressOf(entry: PushEntry): Progress {
    return this.progress.get(entry) as Progress;
  }

  private masked(lines: readonly string[]): string[] {
    return lines.map((line) => maskSecrets(line, [...this.routine.scan.secrets]));
  }

  private viewOf(entry: PushEntry): PushView {
    const { answer, chosen } = this.progressOf(entry);
    return answer
      ? { updates: answer.step.lacking, remoteRefs: answer.remote.refs, git: answer.remote.git }
      : { updates: chosen.updates };
  }

  private remoteOf(entry: PushEntry): Promise<Remote> {
    const key = `${entry.remote} ${entry.url}`;
    const { workspace, terminal } = this.context;
    const remote = this.remotes.get(key) ?? new Remote(workspace, entry, terminal, () => this.approval).refresh();
    this.remotes.set(key, remote);
    return remote;
  }

  private async plan(entry: PushEntry, remote: Remote): Promise<PushStep> {
    const progress = this.progressOf(entry);
    const isTracked = entry.remote !== null && isFetchedFrom(this.context.workspace.config, entry.remote, entry.url);
    const step = await planStep(progress.chosen, this.memory, remote, { isTracked });
    if (step.action === 'fail') return step;
    // Remember the default branch only once the remote has branches: an empty one names none.
    if (remote.refs.size > 0)
      this.memory = {
        ...this.memory,
        defaultBranches: { ...this.memory.defaultBranches, [entry.url]: remote.defaultBranches },
      };
    if (step.action !== 'retire') progress.assessment = await this.routine.confirm(step.entry, step.lacking, remote);
    progress.answer = { step, remote };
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
    // A web page in place of the remote's answer reads as a remote with no refs.
    if (remote.refs.size === 0) await remote.requireGitServer();
    if (step.action === 'hold') return { state: 'held', reason: step.reason };
    const unseen = this.approval?.givenIn === 'window' && (await findUnseenLoss(step.lacking, remote));
    if (unseen) return { state: 'held', reason: { code: 'remote-moved', ref: unseen.destination } };
    const { wasShownHeld, assessment } = this.progressOf(entry);
    return wasShownHeld && assessment.holds.length === 0
      ? { state: 'held', reason: { code: 'shown-held' } }
      : undefined;
  }

  private async deliver(entry: PushEntry): Promise<Result> {
    const { workspace } = this.context;
    const { answer, hooksAsShown, planned } = this.progressOf(entry);
    if (!answer) return { state: 'held', reason: { code: 'behind-same-ref' } };
    const { step, remote } = answer;
    if (step.entry.hookPending) {
      if (!this.approval || !isDeepStrictEqual(hooksAsShown, await pendingHookTexts(workspace, step.entry)))
        return { state: 'held', reason: { code: 'hook-changed' } };
      const ending = await runPendingHook(this.approval, workspace, step.entry, step.lacking, remote.refs);
      if (ending) return { state: 'failed', reason: { code: 'hook-failed', ending } };
    }
    const hasBranches = step.lacking.some(({ destination }) => isBranch(destination));
    const notes = hasBranches ? await tagsLeftBehind(workspace, step.entry, this.entries, remote.refs) : [];
    const { reason, rejections, said } = await send(
      (...sent) => this.record(...sent, remote),
      remote,
      step,
      planned.contained,
      this.facts.tags,
    );
    if (reason === null) return this.settle(entry, step, remote, { reason, notes, results: said });
    this.memory = afterRejections(this.memory, entry, rejections);
    const behind = rejections.filter(({ refusal }) => !refusal).map(({ update }) => update.destination);
    if (behind.length > 0 && this.mayFetch(entry)) await refreshCopy(workspace, remote, behind).catch(swallow);
    return { state: 'failed', reason };
  }

  /** An agent with no network can rebase only on rw's copy of the remote. Approving a push does not approve a fetch, so the fetch's own holds apply. */
  private mayFetch(entry: PushEntry): boolean {
    const { workspace } = this.context;
    const name = liveRemote(workspace, entry);
    const isCopied = name !== null && urlToCopy(workspace.config, name, workspace.repository.worktree) === entry.url;
    return isCopied && [...fetchHolds(workspace, entry), ...this.context.refusalsAt(entry.url)].length === 0;
  }

  private record(entry: PushEntry, updates: readonly Update[], remote: Remote): Promise<string[]> {
    const current = withCurrentUpstreams(this.memory, entry, updates);
    this.memory = afterUpstreams(this.memory, entry, current);
    return recordPush(this.context.workspace, entry, current, remote.refs);
  }

  /** The workspace is brought up to date first: if rw is killed in between, the entry is still there to finish the job. */
  private async settle(
    entry: PushEntry,
    step: PushStep,
    remote: Remote,
    result: Omit<Result & { state: 'done' }, 'state'>,
  ): Promise<Result> {
    const problems = await this.record(entry, step.entry.updates, remote);
    this.memory = afterDelivery(this.memory, entry);
    this.progressOf(entry).isSettled = true;
    const names = step.leftOut.map(({ destination }) => refLabel(destination));
    const leftOut = `--follow-tags left out ${shortList(names, 3)}: no branch of the remote is known to lead there`;
    const notes = [...problems, ...(names.length > 0 ? [leftOut] : []), ...(result.notes ?? [])];
    return { ...result, state: 'done', notes };
  }
}
