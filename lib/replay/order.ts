import { isBranch, isTag } from '../git/refs.js';
import type { Entry, Item } from '../queue/entry.js';

type CommitOf = (oid: string) => string | undefined;

// An entry waits for an earlier one when something that it needs is something that the other provides.
const refKeys = (entry: Entry): string[] =>
  entry.kind === 'push' ? entry.updates.map(({ destination }) => `ref ${entry.url} ${destination}`) : [];

function branchesProvided(entry: Entry): string[] {
  const branches =
    entry.kind === 'push' ? entry.updates.filter(({ destination, oid }) => isBranch(destination) && oid) : [];
  return branches.flatMap(({ source, destination, oid }) => [`branch ${source ?? destination}`, `commit ${oid}`]);
}

function branchesNeeded(entry: Entry, commitOf: CommitOf): string[] {
  const tags = entry.kind === 'push' ? entry.updates.filter(({ destination }) => isTag(destination)) : [];
  return tags.flatMap(({ onBranch, oid }) => (oid ? [`branch ${onBranch}`, `commit ${commitOf(oid)}`] : []));
}

/** The entries that have not gone out, and so stand in the way of later ones. */
export class Backlog {
  private readonly providers = new Map<string, Item>();

  constructor(private readonly commitOf: CommitOf) {}

  add(item: Item): void {
    const { entry } = item;
    for (const key of [`worktree ${entry.worktree}`, ...refKeys(entry), ...branchesProvided(entry)]) {
      if (!this.providers.has(key)) this.providers.set(key, item);
    }
  }

  blockerOf({ entry }: Item): Item | undefined {
    const needs =
      entry.kind === 'push'
        ? [...refKeys(entry), ...branchesNeeded(entry, this.commitOf)]
        : [`worktree ${entry.worktree}`];
    return this.providers.get(needs.find((key) => this.providers.has(key)) ?? '');
  }
}

/** The order in which they were queued, except that tags queued ahead of their branch move behind it. */
export function replayOrder(items: readonly Item[], commitOf: CommitOf): Item[] {
  const firstProvider = new Map<string, number>();
  for (const [index, { entry }] of items.entries()) {
    for (const key of branchesProvided(entry)) if (!firstProvider.has(key)) firstProvider.set(key, index);
  }
  const ordered: Item[] = [];
  const parked: Item[] = [];
  const parkedRefs = new Set<string>();
  let parkedUntil = -1;
  for (const [index, item] of items.entries()) {
    const { entry } = item;
    const isBranchless = branchesProvided(entry).length === 0;
    const needs = isBranchless ? branchesNeeded(entry, commitOf) : [];
    const awaited = needs.reduce((last, key) => Math.max(last, firstProvider.get(key) ?? -1), -1);
    const followsParked =
      parked.length > 0 && (entry.kind !== 'push' || refKeys(entry).some((key) => parkedRefs.has(key)));
    if (awaited > index || followsParked) {
      parked.push(item);
      for (const key of refKeys(entry)) parkedRefs.add(key);
      parkedUntil = Math.max(parkedUntil, awaited);
    } else ordered.push(item);
    if (index >= parkedUntil) {
      ordered.push(...parked.splice(0));
      parkedRefs.clear();
    }
  }
  return ordered;
}
