import { unique } from '../../../base/lists.js';
import { historyWithin, type Parents } from '../../../git/history.js';
import { isTag } from '../../../git/refs.js';
import type { PushEntry, Update } from '../entry.js';
import type { Replacement } from './replace.js';

export const branchesOf = ({ updates }: PushEntry): Update[] =>
  updates.filter(({ destination, oid }) => oid && !isTag(destination));
export const tagsOf = ({ updates }: PushEntry): Update[] =>
  updates.filter(({ destination, oid }) => oid && isTag(destination));

/** Knows which queued tags would carry out commits of a queued branch that the remote is not known to have. */
export class TagReach {
  private readonly histories = new Map<string, Set<string>>();

  /** `unpushed` has, for each URL, every queued commit that its tracking refs lack, with its parents. */
  constructor(
    private readonly unpushed: ReadonlyMap<string, Parents>,
    readonly commitOf: (oid: string) => string | undefined,
  ) {}

  isAnnotated({ oid }: Update): boolean {
    return oid !== null && ![undefined, oid].includes(this.commitOf(oid));
  }

  private historyOf(url: string, updates: readonly Update[]): Set<string> {
    const tips = unique(updates.map(({ oid }) => this.commitOf(oid ?? '') ?? ''));
    const key = `${url} ${tips.join()}`;
    const found = this.histories.get(key) ?? historyWithin(this.unpushed.get(url) ?? new Map(), tips);
    this.histories.set(key, found);
    return found;
  }

  /** Whether these tags reach a commit of `branches` that `sent`, which go out anyway, do not bring. */
  carries(tags: readonly Update[], url: string, branches: readonly Update[], sent: readonly Update[]): boolean {
    if (tags.length === 0) return false;
    const [ofTags, ofSent] = [this.historyOf(url, tags), this.historyOf(url, sent)];
    // Once git has collected a branch's commit, any of the tags' commits may have been on it.
    const isLost = branches.some(({ oid }) => oid !== null && this.commitOf(oid) === undefined);
    return [...(isLost ? ofTags : this.historyOf(url, branches))].some(
      (commit) => ofTags.has(commit) && !ofSent.has(commit),
    );
  }

  /** Those of `others` whose commits this entry's tags would carry out. */
  carriersOf(entry: PushEntry, others: readonly PushEntry[], hasGoneOut: (other: PushEntry) => boolean): PushEntry[] {
    const tags = tagsOf(entry);
    if (tags.length === 0) return [];
    const sent = [entry, ...others.filter((other) => other.url === entry.url && hasGoneOut(other))].flatMap(branchesOf);
    return others.filter(
      (other) =>
        other !== entry &&
        !hasGoneOut(other) &&
        branchesOf(other).length > 0 &&
        this.carries(tags, other.url, branchesOf(other), sent),
    );
  }

  /** Those of `entries` whose tags name a commit that this replacement discarded. */
  leftOn({ older, newer }: Replacement, entries: readonly PushEntry[]): PushEntry[] {
    if (isTag(older.update.destination)) return [];
    return entries.filter((entry) =>
      this.carries(tagsOf(entry), older.entry.url, [older.update], [newer.update, ...branchesOf(entry)]),
    );
  }
}
