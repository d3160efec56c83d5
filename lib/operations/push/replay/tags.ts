import { unique } from '../../../base/lists.js';
import { linesOf } from '../../../base/text.js';
import { mustSucceed } from '../../../git/command.js';
import { isTag } from '../../../git/refs.js';
import type { Workspace } from '../../../trust/workspace.js';
import type { PushEntry, Update } from '../entry.js';
import type { History } from './history.js';
import type { Replacement } from './replace.js';

type Parents = ReadonlyMap<string, readonly string[]>;

const branchesOf = ({ updates }: PushEntry): Update[] =>
  updates.filter(({ destination, oid }) => oid && !isTag(destination));
const tagsOf = ({ updates }: PushEntry): Update[] =>
  updates.filter(({ destination, oid }) => oid && isTag(destination));

/** Knows which queued tags would carry out commits of a queued branch that the remote is not known to have. */
export class TagReach {
  private readonly histories = new Map<string, Set<string>>();

  /** `unpushed` has, for each remote, every queued commit that its tracking refs lack, with its parents. */
  constructor(
    private readonly unpushed: ReadonlyMap<string | null, Parents>,
    private readonly commitOf: (oid: string) => string | undefined,
  ) {}

  static async read({ view, refs }: Workspace, entries: readonly PushEntry[], history: History): Promise<TagReach> {
    const unpushed = new Map<string | null, Parents>();
    const tips = entries.flatMap(({ updates }) => updates.flatMap(({ oid }) => oid ?? []));
    const withBranches = entries.some((entry) => tagsOf(entry).length > 0)
      ? entries.filter((entry) => branchesOf(entry).length > 0)
      : [];
    for (const remote of unique(withBranches.map((entry) => entry.remote))) {
      const known = [...refs].filter(([name]) =>
        name.startsWith(`refs/remotes/${remote === null ? '' : `${remote}/`}`),
      );
      const input = `${[...unique(tips), ...known.map(([, oid]) => `^${oid}`)].join('\n')}\n`;
      const rows = linesOf(
        await mustSucceed(view(['rev-list', '--ignore-missing', '--parents', '--stdin'], { input })),
      );
      unpushed.set(
        remote,
        new Map(rows.map((row) => row.split(' ')).map(([commit = '', ...parents]) => [commit, parents])),
      );
    }
    return new TagReach(unpushed, history.commitOf);
  }

  private historyOf(remote: string | null, updates: readonly Update[]): Set<string> {
    const tips = unique(updates.map(({ oid }) => this.commitOf(oid ?? '') ?? ''));
    const key = `${remote} ${tips.join()}`;
    const parents = this.unpushed.get(remote);
    const found = this.histories.get(key) ?? new Set(tips.filter((tip) => parents?.has(tip)));
    if (this.histories.has(key)) return found;
    // A Set's loop also visits what is added during it.
    for (const commit of found)
      for (const parent of parents?.get(commit) ?? []) if (parents?.has(parent)) found.add(parent);
    this.histories.set(key, found);
    return found;
  }

  /** Whether these tags reach a commit of `branches` that `sent`, which go out anyway, do not bring. */
  carries(
    tags: readonly Update[],
    remote: string | null,
    branches: readonly Update[],
    sent: readonly Update[],
  ): boolean {
    if (tags.length === 0) return false;
    const [ofTags, ofSent] = [this.historyOf(remote, tags), this.historyOf(remote, sent)];
    return [...this.historyOf(remote, branches)].some((commit) => ofTags.has(commit) && !ofSent.has(commit));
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
        this.carries(tags, other.remote, branchesOf(other), sent),
    );
  }

  /** Those of `entries` whose tags name a commit that this replacement discarded. */
  leftOn({ older, newer }: Replacement, entries: readonly PushEntry[]): PushEntry[] {
    if (isTag(older.update.destination)) return [];
    return entries.filter((entry) =>
      this.carries(tagsOf(entry), older.entry.remote, [older.update], [newer.update, ...branchesOf(entry)]),
    );
  }
}
