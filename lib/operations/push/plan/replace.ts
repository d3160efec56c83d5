// An entry means "this ref, at that URL, should hold this commit". Agents amend and rebase all day, so the newest
// request is the wish, and takes the place of the older ones.

import { groupBy, unique } from '../../../base/lists.js';
import { isBranch } from '../../../git/refs.js';
import { isForced, type PushEntry } from '../entry.js';
import { inheritanceKey, refKey, type Force, type Inheritance, type PushMemory } from './memory.js';
import type { RefPush, ReplacementFacts } from './types.js';

const COMMITS_REMEMBERED = 20;

export interface Replacement {
  older: RefPush;
  newer: RefPush;
  /** The older commit is in the newer one's history. Otherwise it was discarded. */
  isContained: boolean;
}

export const refPushesOf = (entries: readonly PushEntry[]): RefPush[] =>
  entries.flatMap((entry) => entry.updates.map((update) => ({ entry, update })));

/** Asking again moves an entry to the end of this order, though it keeps its place in the queue. */
export const inOrderAsked = (entries: readonly PushEntry[]): RefPush[] =>
  refPushesOf(entries.toSorted((a, b) => Date.parse(a.askedAt) - Date.parse(b.askedAt)));

/** The rule for replacing, ref by ref. `asked` is in the order in which they were asked for. */
export async function findReplacements(asked: readonly RefPush[], facts: ReplacementFacts): Promise<Replacement[]> {
  const pushed = asked.filter(({ update }) => update.oid !== null);
  const found: Replacement[] = [];
  for (const series of groupBy(pushed, ({ entry, update }) => [`${refKey(entry, update)} ${update.source}`]).values()) {
    const [newer, olders] = [series.at(-1), series.slice(0, -1)];
    if (!newer || olders.length === 0) continue;
    const { oid: tip, destination } = newer.update;
    const others = olders.map(({ update }) => update.oid ?? '').filter((oid) => oid !== tip);
    const outside = isBranch(destination) ? await facts.notIn(tip ?? '', others) : new Set(others);
    for (const older of olders) {
      const isContained = !outside.has(older.update.oid ?? '');
      // A push option, such as one that opens a merge request, is part of what was asked for.
      const asksMore =
        older.entry.pushOptions.some((option) => !newer.entry.pushOptions.includes(option)) &&
        !facts.hasFailed(older.entry);
      if (isContained ? !asksMore : facts.whyTakenBack(older.update)) found.push({ older, newer, isContained });
    }
  }
  return found;
}

/** The forces of a series of rewrites, oldest first. Each becomes a lease on what the remote was then thought to hold. */
function forcesOf(series: readonly RefPush[], memory: PushMemory, facts: ReplacementFacts): Force[] {
  return series.flatMap(({ entry, update }, index): Force[] => {
    // A force that has failed was made on a wrong belief about the remote.
    if (index < series.length - 1 && facts.hasFailed(entry)) return [];
    const { forced, leases = [] } = memory.inherited[inheritanceKey(entry, update)] ?? {};
    const inherited = forced ? [forced, ...leases.map((lease) => ({ force: false, lease }))] : [];
    if (!isForced(update)) return inherited;
    const isOnQueuedCommit = series.some((one) => one.update.oid === update.lease);
    const lease = update.lease === null ? update.base : isOnQueuedCommit ? (update.base ?? '') : update.lease;
    return [...inherited, { force: lease === null, lease }];
  });
}

/**
 * Git moves the tracking ref with each push. So a force that was queued behind a push of the same ref, which still goes out,
 * expects that push's commit too. Gives the memory's inheritances, with those added.
 */
export function withPredecessors(
  asked: readonly RefPush[],
  replacements: readonly Replacement[],
  memory: PushMemory,
  facts: ReplacementFacts,
): PushMemory['inherited'] {
  const inherited = { ...memory.inherited };
  const replaced = new Set(replacements.map(({ older }) => older.update));
  const lastPushed = new Map<string, string | null>();
  for (const { entry, update } of asked) {
    const { oid, force, lease, base } = update;
    const [key, predecessor] = [inheritanceKey(entry, update), lastPushed.get(refKey(entry, update))];
    if (!replaced.has(update) && !facts.hasFailed(entry)) lastPushed.set(refKey(entry, update), oid);
    if (!predecessor || oid === null || !(force || lease === (base ?? ''))) continue;
    const known = inherited[key] ?? { since: entry.createdAt, forced: null, setUpstream: false, commits: [] };
    inherited[key] = {
      ...known,
      forced: known.forced ?? (force ? null : { force, lease }),
      commits: unique([...known.commits, predecessor]).slice(-COMMITS_REMEMBERED),
    };
  }
  return inherited;
}

/** What each newer push takes over from those that it replaces, by `inheritanceKey`. */
export function findInheritances(
  asked: readonly RefPush[],
  replacements: readonly Replacement[],
  memory: PushMemory,
  facts: ReplacementFacts,
): PushMemory['inherited'] {
  const earlier = ({ entry, update }: RefPush): Inheritance | undefined =>
    memory.inherited[inheritanceKey(entry, update)];
  // A branch has one upstream, so only its last -u counts.
  const lastUpstream = new Map(
    asked.flatMap(({ entry, update }) => (update.setUpstream ? [[update.source, refKey(entry, update)]] : [])),
  );
  const inheritances = [...groupBy(replacements, ({ newer }) => [newer])].map(([newer, own]) => {
    const series = [...own.map(({ older }) => older), newer];
    const upstream = lastUpstream.get(newer.update.source);
    const commits = unique(series.flatMap((one) => [...(earlier(one)?.commits ?? []), one.update.oid ?? '']));
    const forces = forcesOf(series, memory, facts);
    const inheritance: Inheritance = {
      since: series.map((one) => earlier(one)?.since ?? one.entry.createdAt).sort()[0] ?? newer.entry.createdAt,
      forced: forces[0] ?? null,
      leases: unique(forces.flatMap(({ lease }) => lease || [])).slice(-COMMITS_REMEMBERED),
      commits: commits.slice(-COMMITS_REMEMBERED),
      setUpstream: upstream
        ? upstream === refKey(newer.entry, newer.update)
        : series.some((one) => earlier(one)?.setUpstream),
    };
    return [inheritanceKey(newer.entry, newer.update), inheritance] as const;
  });
  return Object.fromEntries(inheritances);
}
