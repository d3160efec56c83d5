import { operationOf } from '../operations/index.js';
import type { Replayer, Result } from '../operations/types.js';
import type { Entry } from '../queue/entry.js';
import { explainHolds, holdFor, type Hold } from '../trust/holds.js';
import { replayOrder } from './order.js';
import { refusalHolds } from './refusals.js';
import type { StoredVerdicts } from './stored-verdicts.js';

/** Where an entry stands: before a replay `ready`, `held` or `failed`; after its turn, as that ended. */
export interface Verdict extends Omit<Result, 'state'> {
  entry: Entry;
  state: 'ready' | 'dropped' | Result['state'];
  /** What to type next. */
  next: string | null;
  /** What a yes would have to cover. */
  holds: Hold[];
  /** The entry that it waits for. No yes gets it past that. */
  blocker?: Entry;
  /** That entry is in another repository's queue, such as a submodule's. */
  waitsElsewhere?: boolean;
  /** Why it is going to fail. */
  forecast?: string;
}

const reviewOrDrop = ({ id }: Entry, verb: string): string => `rw-flush ${id} to ${verb} it, or rw drop ${id}`;

const withDrop = (cure: string, { id }: Entry): string => (cure.endsWith(id) ? cure : `${cure}, or rw drop ${id}`);

export function verdictAfter(entry: Entry, result: Result): Verdict {
  const cure = result.state === 'failed' ? operationOf(entry).cureFor?.(entry, result.reason ?? '') : undefined;
  const next = {
    done: null,
    unreachable: null,
    'needs-password': 'rw-flush at a terminal',
    held: reviewOrDrop(entry, 'review'),
    failed: cure ? withDrop(cure, entry) : reviewOrDrop(entry, 'retry'),
  }[result.state];
  return { ...result, entry, next, holds: [] };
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
    const own = [...refusalHolds(entry, this.stored), ...this.replayerOf(entry).holds(entry)];
    if (stored?.state === 'held') return [...own, holdFor(stored.reason)];
    if (!stored || operationOf(entry).isRepeatable) return own;
    const isCutOff = stored.state === 'started';
    return [
      holdFor(
        isCutOff
          ? 'it was cut off midway, and may already have taken effect'
          : `its last try failed (${stored.reason})`,
      ),
      ...own,
    ];
  }

  verdictOn(entry: Entry, { isRetry = false } = {}): Verdict {
    const stored = this.stored[entry.digest];
    if (stored?.state === 'failed' && !isRetry) return verdictAfter(entry, { state: 'failed', reason: stored.reason });
    const holds = this.holdsOf(entry);
    const [blocker] = this.blockersOf(entry);
    // What is not repeatable always has a hold, so what it waits for says more.
    if (blocker && (holds.length === 0 || !operationOf(entry).isRepeatable)) {
      const reason = `it waits for ${blocker.id}, which has not gone out`;
      return { entry, state: 'held', reason, next: reviewOrDrop(blocker, 'review'), holds, blocker };
    }
    const needed = blocker ? undefined : this.replayerOf(entry).dependencyOf?.(entry);
    if (needed?.entry) {
      const next = `see to ${needed.entry.id} first, which rw status shows`;
      return { entry, state: 'held', reason: needed.reason, next, holds, blocker: needed.entry, waitsElsewhere: true };
    }
    if (holds.length === 0) return { entry, state: 'ready', reason: null, next: null, holds };
    const isAboutTrust = holds.every(({ doubt }) => doubt === 'untrusted' || doubt === 'changed');
    const next = reviewOrDrop(entry, 'review') + (isAboutTrust ? '; rw init trusts the repository as it is now' : '');
    return { entry, state: 'held', reason: explainHolds(holds), next, holds, blocker };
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
