import { debug } from '../base/debug.js';
import { redact } from '../base/text.js';
import type { Approval } from '../gate/approval.js';
import { lstat } from '../gate/look.js';
import { operationOf } from '../operations/index.js';
import type { Result } from '../operations/types.js';
import { setAside } from '../queue/departed.js';
import type { Entry } from '../queue/entry.js';
import { leaveNews, type NewsItem } from '../queue/news.js';
import { keepResults } from '../queue/results.js';
import { dequeue, logEntry } from '../queue/write.js';
import { doubtOf, isAboutAge, isAboutDestination, type Hold } from '../reasons/holds.js';
import { explain, keyOf, wordReason } from '../reasons/index.js';
import type { LogEvent } from '../user/log.js';
import { settleNo } from './answers.js';
import { recordDepartures } from './departures.js';
import { verdictAfter, type Judge, type Verdict } from './judge.js';
import type { OpenQueue } from './open.js';
import { askAbout, type Reviewer } from './question.js';
import { changeVerdicts, readVerdicts, withHold, type StoredVerdict } from './stored-verdicts.js';
import { newsLines, shortened } from './wording.js';

/** The user's yes, and the holds that it was to, by `keyOf`. */
export interface Agreement {
  approval: Approval;
  holds: Set<string>;
}

export interface PassOptions {
  /** A hook's replay leaves failed entries alone. */
  retriesFailed: boolean;
  /** Undefined for all. */
  ids?: ReadonlySet<string>;
  reviewer?: Reviewer;
  /** For a yes that was given before this pass: the entries that it still covers. No other is touched. */
  agreedBefore?(judge: Judge): Promise<Map<Entry, Agreement>>;
  onStart?(entry: Entry): void;
  onVerdict(verdict: Verdict): void;
}

/** One pass over one repository's queue, under its lock. It knows no kind of operation. */
export class Pass {
  private agreed = new Map<Entry, Agreement>();

  /** For each entry, those that the same yes covered. */
  private readonly agreedWith = new Map<Entry, Entry[]>();
  private readonly declined = new Set<Entry>();
  private readonly dropped = new Set<Entry>();
  private readonly news: NewsItem[] = [];
  private readonly judge: Judge;

  constructor(
    private readonly queue: OpenQueue,
    private readonly options: PassOptions,
  ) {
    this.judge = queue.judge;
  }

  run(): Promise<void> {
    return this.replayAll().finally(() => this.leaveNews());
  }

  private leaveNews(): void {
    leaveNews(this.queue.workspace.repository, this.news.splice(0));
  }

  private async replayAll(): Promise<void> {
    this.agreed = (await this.options.agreedBefore?.(this.judge)) ?? this.agreed;
    for (const entry of this.judge.entries.filter(this.isChosen)) {
      const turn = this.dropped.has(entry) ? undefined : await this.replay(entry);
      const verdict: Verdict =
        turn && !this.dropped.has(entry) ? turn : { entry, state: 'dropped', reasons: [], next: null, holds: [] };
      debug(`${entry.id} is ${verdict.state}${verdict.reasons.length > 0 ? `: ${explain(verdict.reasons)}` : ''}`);
      this.options.onVerdict({ ...verdict, entry: this.current(entry) });
    }
  }

  private readonly isChosen = (entry: Entry): boolean =>
    this.options.agreedBefore ? this.agreed.has(entry) : (this.options.ids?.has(entry.id) ?? true);

  private current(entry: Entry): Entry {
    return this.judge.replayerOf(entry).current?.(entry) ?? entry;
  }

  private async replay(entry: Entry): Promise<Verdict> {
    const { judge, options } = this;
    const { isRepeatable } = operationOf(entry);
    const replayer = judge.replayerOf(entry);
    const isRetry = options.retriesFailed && (isRepeatable || options.reviewer !== undefined);
    const first = judge.verdictOn(entry, { isRetry });
    const mayHaveYes = options.reviewer !== undefined || this.agreed.has(entry);
    if (first.state === 'failed' || first.waitsElsewhere || (!isRepeatable && (first.blocker || !mayHaveYes)))
      return first;
    if (first.holds.some(doubtOf) && !(await this.isCleared(first))) return first;

    options.onStart?.(entry);
    const early = await replayer.prepare?.(entry, this.agreed.get(entry)?.approval);
    // `rw drop` may have held this entry while the remote was answering.
    judge.stored = readVerdicts(this.queue.workspace.repository.commonDir);
    if (early?.state === 'held') this.store(entry, withHold(judge.stored[entry.digest], early.reason));
    else if (early) return this.finish(entry, early, { isEarly: true });

    const verdict = judge.verdictOn(entry, { isRetry });
    // If the retry does not happen, report the entry's stored state.
    if (!(await this.isCleared(verdict))) return isRepeatable ? judge.verdictOn(entry) : verdict;
    if (!lstat(entry.file)) return verdictAfter(entry, { state: 'done', reason: { code: 'dropped-meanwhile' } });
    if (isRepeatable) options.onStart?.(entry);
    else {
      options.reviewer?.clear();
      this.store(entry, { state: 'started' });
    }
    return this.finish(entry, await replayer.perform(entry, this.agreed.get(entry)?.approval));
  }

  /** Whether nothing stands in its way, after asking about any hold that the user has not yet seen. */
  private async isCleared(verdict: Verdict): Promise<boolean> {
    const { entry, holds, blocker } = verdict;
    const { reviewer } = this.options;
    if (blocker) return false;
    const agreed = this.agreed.get(entry)?.holds;
    if (holds.every((hold) => agreed && (agreed.has(keyOf(hold)) || isAboutDestination(hold)))) return true;
    if (!reviewer || this.declined.has(entry)) return false;
    const series = await this.askedWith(verdict);
    const others = series.flat().slice(1);
    const group = [entry, ...others.map((other) => other.entry)];
    const { answer, approval } = await askAbout(this.queue, [verdict, ...others], reviewer, {
      unrelated: series.length > 1,
    });
    if (answer === 'drop') await this.drop(group);
    if (answer === 'no') for (const one of group) this.declined.add(one);
    if (!approval) return false;
    settleNo(this.queue.workspace.repository, series.flat());
    for (const related of series.map((some) => some.map((one) => one.entry)))
      for (const one of related) this.agreedWith.set(one, related);
    // A yes to the branch as it is now says nothing about a tag or a publish of the old commit.
    for (const one of answer === 'current' ? [verdict] : [verdict, ...others])
      this.agreed.set(one.entry, { approval, holds: new Set(one.holds.map(keyOf)) });
    return answer !== 'current' || this.isCleared(this.judge.verdictOn(entry, { isRetry: true }));
  }

  /**
   * The entries of one question, this one first. Its series has the held branches that were restacked with it, and whatever
   * waits only for one of them. If it is held only for its age, each other push that is so held has a series too.
   */
  private async askedWith(verdict: Verdict): Promise<Verdict[][]> {
    const { judge } = this;
    const { entry } = verdict;
    const replayer = judge.replayerOf(entry);
    const isOpen = (other: Entry): boolean =>
      this.isChosen(other) && ![this.dropped, this.declined].some((answered) => answered.has(other));
    const later = judge.entries
      .slice(judge.entries.indexOf(entry) + 1)
      .filter((other) => other.kind === entry.kind && isOpen(other));
    const withFollowers = (one: Verdict): Verdict[] => [
      one,
      ...(operationOf(one.entry).sharesQuestion ? judge.followersOf(one.entry, isOpen) : []),
    ];
    const isOnlyOld = (holds: readonly Hold[]): boolean => holds.length > 0 && holds.every(isAboutAge);
    if (isOnlyOld(verdict.holds)) {
      const old = await this.heldAmong(later.filter((other) => isOnlyOld(judge.verdictOn(other).holds)));
      return [verdict, ...old.filter(({ holds }) => isOnlyOld(holds))].map(withFollowers);
    }
    const stack = await this.heldAmong((await replayer.stackOf?.(entry, later)) ?? []);
    return [[verdict, ...stack].flatMap(withFollowers)];
  }

  /** Those that are still held, and wait for no other, once the remote has said what it holds. */
  private async heldAmong(entries: readonly Entry[]): Promise<Verdict[]> {
    const held: Verdict[] = [];
    for (const entry of entries) {
      const replayer = this.judge.replayerOf(entry);
      const isDoubted = this.judge.verdictOn(entry, { isRetry: true }).holds.some(doubtOf);
      // If preparing it gives a result, such as a failure, it is not asked about with the others.
      if (!isDoubted && (await replayer.prepare?.(entry))) continue;
      const verdict = this.judge.verdictOn(entry, { isRetry: true });
      if (verdict.holds.length > 0 && !verdict.blocker) held.push(verdict);
    }
    return held;
  }

  private async drop(entries: readonly Entry[]): Promise<void> {
    for (const entry of entries) {
      setAside(entry, 'dropped');
      this.dropped.add(entry);
    }
    await recordDepartures(this.queue.workspace.repository);
  }

  /** `isEarly` is for a result that came before any question, and with nothing sent. A retry must then still ask. */
  private finish(entry: Entry, result: Result, { isEarly = false } = {}): Verdict {
    const { state } = result;
    const reason = result.reason && wordReason(result.reason);
    const [current, results] = [this.current(entry), shortened(result.results ?? [])];
    const verdict = verdictAfter(current, { ...result, results });
    if (state === 'done' || state === 'failed')
      this.news.push({ entry, lines: newsLines(verdict), isFailure: state === 'failed' });
    // Thousands of entries may turn out to be on the remote already, so their news is written in one batch.
    if (!isEarly || state === 'failed') this.leaveNews();
    const { commonDir } = this.queue.workspace.repository;
    function keep(): LogEvent['kept'] {
      const hash = keepResults(commonDir, results.map(redact));
      return hash ? { commonDir, hash } : undefined;
    }
    if (state === 'done') {
      dequeue(current, 'replayed', reason, keep());
      this.store(entry, null);
      this.judge.goneOut.add(entry);
    } else if (result.state === 'failed') {
      const isKnown = this.judge.stored[entry.digest]?.state === 'failed';
      const staysHeld = isEarly && this.judge.stored[entry.digest]?.state === 'held';
      if (!staysHeld) this.store(entry, { state: 'failed', failure: result.reason });
      logEntry(current, 'failed', reason, keep());
      // The yes was to the whole series, so a first failure stops the rest. On a retry the user knows of it, and the rest goes on.
      for (const other of (!isKnown && this.agreedWith.get(entry)) || []) {
        this.agreed.delete(other);
        this.declined.add(other);
      }
    }
    return verdict;
  }

  /** On disk before it returns, so that it holds even if rw is killed next. */
  private store({ digest }: Entry, verdict: StoredVerdict | null): void {
    this.judge.stored = changeVerdicts(
      this.queue.workspace.repository,
      (verdicts) => {
        if (verdict) verdicts[digest] = verdict;
        else delete verdicts[digest];
      },
      { memory: this.queue.memory() },
    );
  }
}
