import { operationOf } from '../operations/index.js';
import type { Remarks, Replayer, Result } from '../operations/types.js';
import type { Entry } from '../queue/entry.js';
import type { Cure, Forecast, Proviso } from '../reasons/cures.js';
import { isLiftedByInit, type Hold } from '../reasons/holds.js';
import { worstFirst, type Reason } from '../reasons/index.js';
import { replayOrder } from './order.js';
import { refusalHolds } from './refusals.js';
import { holdsIn, type StoredVerdicts } from './stored-verdicts.js';

/** Where an entry stands: before a replay `ready`, `held` or `failed`; after its turn, as that ended. */
export interface Verdict extends Remarks {
  entry: Entry;
  state: 'ready' | 'dropped' | Result['state'];
  /** Why it stands so, the worst first. */
  reasons: Reason[];
  next: Cure | null;
  /** What a yes would have to cover. */
  holds: Hold[];
  /** The entry that it waits for. No yes gets it past that. */
  blocker?: Entry;
  /** That entry is in another repository's queue, such as a submodule's. */
  waitsElsewhere?: boolean;
  forecast?: Forecast;
  proviso?: Proviso;
}

function cureAfter(entry: Entry, result: Result): Cure | null {
  const { id } = entry;
  if (result.state === 'failed') return operationOf(entry).cureFor?.(entry, result.reason) ?? { code: 'retry', id };
  if (result.state === 'needs-password') return { code: 'type-password' };
  return result.state === 'held' ? { code: 'review', id } : null;
}

export function verdictAfter(entry: Entry, result: Result): Verdict {
  const { reason, ...rest } = result;
  return { ...rest, entry, reasons: reason ? [reason] : [], next: cureAfter(entry, result), holds: [] };
}

/** The one place that decides whether an entry goes out. `rw status`, the agent's message and the replay all ask it. */
export class Judge {
  /** In the order of replay. */
  readonly entries: Entry[];
  /** What has gone out in this replay; in a preview, what would have. */
  readonly goneOut = new Set<Entry>();
  private readonly places: Map<Entry, number>;

  constructor(
    entries: readonly Entry[],
    readonly replayerOf: (entry: Entry) => Replayer,
    public stored: StoredVerdicts,
    private readonly answersTo: (entry: Entry) => Hold[] = () => [],
  ) {
    this.entries = replayOrder(entries, (entry) => replayerOf(entry).waitsFor(entry, () => false));
    this.places = new Map(this.entries.map((entry, index) => [entry, index]));
  }

  /** The entries ahead of this one that it still waits for. */
  blockersOf(entry: Entry, hasGoneOut = (other: Entry): boolean => this.goneOut.has(other)): Entry[] {
    const isAhead = (other: Entry): boolean => (this.places.get(other) ?? Infinity) < (this.places.get(entry) ?? 0);
    return this.replayerOf(entry)
      .waitsFor(entry, hasGoneOut)
      .filter((other) => isAhead(other) && !hasGoneOut(other));
  }

  private holdsOf(entry: Entry): Hold[] {
    const stored = this.stored[entry.digest];
    const holds = [
      ...refusalHolds(entry, this.stored),
      ...this.answersTo(entry),
      ...this.replayerOf(entry).holds(entry),
      ...holdsIn(stored),
    ];
    if (!operationOf(entry).isRepeatable) {
      if (stored?.state === 'started') holds.push({ code: 'cut-off' });
      if (stored?.state === 'failed') holds.push({ code: 'failed-before', failure: stored.failure });
    }
    return worstFirst(holds);
  }

  verdictOn(entry: Entry, { isRetry = false } = {}): Verdict {
    const stored = this.stored[entry.digest];
    if (stored?.state === 'failed' && !isRetry) return verdictAfter(entry, { state: 'failed', reason: stored.failure });
    const holds = this.holdsOf(entry);
    const [blocker] = this.blockersOf(entry);
    // A publish or a command always has a hold, so naming the entry that it waits for is more useful.
    if (blocker && (holds.length === 0 || !operationOf(entry).isRepeatable)) {
      const { id } = blocker;
      return { entry, state: 'held', reasons: [{ code: 'waits', id }], next: { code: 'review', id }, holds, blocker };
    }
    const needed = blocker ? undefined : this.replayerOf(entry).dependencyOf?.(entry);
    if (needed?.entry) {
      const next: Cure = { code: 'other-first', id: needed.entry.id };
      return { entry, state: 'held', reasons: [needed.hold], next, holds, blocker: needed.entry, waitsElsewhere: true };
    }
    if (holds.length === 0) return { entry, state: 'ready', reasons: [], next: null, holds };
    const review: Cure = { code: holds.some(isLiftedByInit) ? 'review-or-trust' : 'review', id: entry.id };
    const next = this.replayerOf(entry).cureFor?.(entry, holds) ?? review;
    return { entry, state: 'held', reasons: holds, next, holds, blocker };
  }

  /** The entries that wait for nothing but this one and each other, and so can be asked about with it. */
  followersOf(entry: Entry, isChosen: (other: Entry) => boolean): Verdict[] {
    const group = new Set([entry]);
    for (const other of this.entries.slice((this.places.get(entry) ?? 0) + 1)) {
      if (
        !isChosen(other) ||
        !operationOf(other).sharesQuestion ||
        !this.blockersOf(other).some((one) => group.has(one))
      )
        continue;
      if (this.blockersOf(other, (one) => group.has(one) || this.goneOut.has(one)).length === 0) group.add(other);
    }
    return [...group].slice(1).map((other) => this.verdictOn(other, { isRetry: true }));
  }

  /** What a replay would do, without contacting anything. */
  preview(): Verdict[] {
    return this.entries.map((entry) => {
      const verdict = this.verdictOn(entry);
      if (verdict.state === 'ready') this.goneOut.add(entry);
      return verdict;
    });
  }
}
