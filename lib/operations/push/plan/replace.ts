// An entry means "this ref, at that URL, should hold this commit". Agents amend and rebase all day, so the newest
// request replaces the older ones.

import { groupBy, unique } from '../../../base/lists.js';
import { isBranch } from '../../../git/refs.js';
import { isForced, upstreamTimeOf, type PushEntry } from '../entry.js';
import { inheritanceKey, refKey, type Force, type Inheritance, type PushMemory } from './memory.js';
import type { RefPush, ReplacementFacts } from './types.js';

const COMMITS_REMEMBERED = 20;

export interface Replacement {
  older: RefPush;
  newer: RefPush;
  /** The older commit is in the newer one's history. Otherwise it was discarded, as by an amend. */
  isContained: boolean;
}

export const refPushesOf = (entries: readonly PushEntry[]): RefPush[] =>
  entries.flatMap((entry) => entry.updates.map((update) => ({ entry, update })));

/** Asking again moves an entry to the end of this order, though it keeps its place in the queue. */
export const inOrderAsked = (entries: readonly PushEntry[]): RefPush[] =>
  refPushesOf(entries.toSorted((a, b) => Date.parse(a.askedAt) - Date.parse(b.askedAt)));

/** Those with -u, in the order in which that was given. */
export const inOrderOfUpstreams = (pushes: readonly RefPush[]): RefPush[] =>
  pushes
    .filter(({ update }) => update.setUpstream)
    .sort((a, b) => Date.parse(upstreamTimeOf(a.entry, a.update)) - Date.parse(upstreamTimeOf(b.entry, b.update)));

/**
 * The pushes that git would have rejected, as they name a lease that an earlier push of the ref has made stale. Those in
 * `unsent` never meet the remote, so the tracking ref decides for them.
 */
function withStaleLeases(
  asked: readonly RefPush[],
  facts: Pick<ReplacementFacts, 'hasFailed'>,
  unsent = new Set<RefPush>(),
): Set<RefPush> {
  const stale = new Set<RefPush>();
  const lastPushed = new Map<string, string>();
  for (const push of asked.filter(({ entry }) => !facts.hasFailed(entry))) {
    const { isLeaseSpelled, lease, oid, base } = push.update;
    const before = lastPushed.get(refKey(push.entry, push.update)) ?? (unsent.has(push) ? (base ?? '') : undefined);
    if (isLeaseSpelled && before !== undefined && before !== lease && before !== (oid ?? '')) stale.add(push);
    else lastPushed.set(refKey(push.entry, push.update), oid ?? '');
  }
  return stale;
}

/** Those that git would have accepted, by all that a sandbox can tell. */
export function withoutStaleLeases(asked: readonly RefPush[]): RefPush[] {
  const stale = withStaleLeases(asked, { hasFailed: () => false }, new Set(asked));
  return asked.filter((push) => !stale.has(push));
}

/** A push option, such as one that opens a merge request, is part of what was asked for. So is a hook, such as Git LFS's. */
function asksMore(older: PushEntry, newer: PushEntry): boolean {
  return (
    older.pushOptions.some((option) => !newer.pushOptions.includes(option)) ||
    (older.hookPending && newer.hookSkipped === true)
  );
}

/** The rule for replacing, ref by ref. `asked` is in the order in which they were asked for. */
export async function findReplacements(asked: readonly RefPush[], facts: ReplacementFacts): Promise<Replacement[]> {
  const pushed = asked.filter(({ update }) => update.oid !== null);
  const stale = withStaleLeases(asked, facts);
  const found: Replacement[] = [];
  for (const series of groupBy(pushed, ({ entry, update }) => [`${refKey(entry, update)} ${update.source}`]).values()) {
    const last = series.findLastIndex((push) => !stale.has(push));
    const [newer, olders] = [series[last], series.slice(0, Math.max(last, 0))];
    if (!newer || olders.length === 0) continue;
    const { oid: tip, destination } = newer.update;
    const others = olders.map(({ update }) => update.oid ?? '').filter((oid) => oid !== tip);
    const outside = isBranch(destination) ? await facts.notIn(tip ?? '', others) : new Set(others);
    for (const older of olders) {
      const isContained = !outside.has(older.update.oid ?? '');
      const staysForMore = asksMore(older.entry, newer.entry) && !facts.hasFailed(older.entry);
      if (isContained ? !staysForMore : facts.whyTakenBack(older.update)) found.push({ older, newer, isContained });
    }
  }
  return found;
}

/** The forces of a series of rewrites, oldest first. Each becomes a lease on what the remote was then thought to hold. */
function forcesOf(series: readonly RefPush[], memory: PushMemory, facts: ReplacementFacts): Force[] {
  return series.flatMap(({ entry, update }, index): Force[] => {
    // A failed force assumed a remote state that was wrong, so a newer push does not inherit it.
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
  const stale = withStaleLeases(asked, facts);
  const lastPushed = new Map<string, string | null>();
  for (const { entry, update } of asked.filter((push) => !stale.has(push))) {
    const { oid, force, lease, base, isLeaseSpelled } = update;
    const [key, predecessor] = [inheritanceKey(entry, update), lastPushed.get(refKey(entry, update))];
    if (!replaced.has(update) && !facts.hasFailed(entry)) lastPushed.set(refKey(entry, update), oid);
    if (predecessor === undefined || !(force || (lease === (base ?? '') && !isLeaseSpelled))) continue;
    const known = inherited[key] ?? { since: entry.createdAt, forced: null, setUpstream: false, commits: [] };
    inherited[key] = {
      ...known,
      forced: known.forced ?? (force ? null : { force, lease }),
      commits: unique([...known.commits, predecessor ?? []].flat()).slice(-COMMITS_REMEMBERED),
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
  const stale = withStaleLeases(asked, facts, new Set(replacements.map(({ older }) => older)));
  // A branch has one upstream, so only its last -u counts.
  const lastUpstream = new Map(
    inOrderOfUpstreams(asked.filter((push) => !stale.has(push))).map((push) => [push.update.source, push]),
  );
  const inheritances = [...groupBy(replacements, ({ newer }) => [newer])].map(([newer, own]) => {
    const series = [...own.map(({ older }) => older), newer];
    const upstream = lastUpstream.get(newer.update.source);
    const commits = unique(series.flatMap((one) => [...(earlier(one)?.commits ?? []), one.update.oid ?? '']));
    const live = series.slice(0, -1).filter((one) => !facts.hasFailed(one.entry) && !stale.has(one));
    const forces = forcesOf(series, memory, facts);
    const inheritance: Inheritance = {
      since: series.map((one) => earlier(one)?.since ?? one.entry.createdAt).sort()[0] ?? newer.entry.createdAt,
      forced: forces[0] ?? null,
      leases: unique(forces.flatMap(({ lease }) => lease || [])).slice(-COMMITS_REMEMBERED),
      commits: commits.slice(-COMMITS_REMEMBERED),
      setUpstream: upstream
        ? refKey(upstream.entry, upstream.update) === refKey(newer.entry, newer.update)
        : series.some((one) => earlier(one)?.setUpstream),
      upstreamAskedAt: [
        ...(upstream ? [upstreamTimeOf(upstream.entry, upstream.update)] : []),
        ...series.flatMap((one) => earlier(one)?.upstreamAskedAt ?? []),
      ]
        .sort()
        .at(-1),
      pushOptions: unique([
        ...live.flatMap(({ entry }) => entry.pushOptions),
        ...series.flatMap((one) => earlier(one)?.pushOptions ?? []),
      ]),
      hookPending: live.some(({ entry }) => entry.hookPending) || series.some((one) => earlier(one)?.hookPending),
    };
    return [inheritanceKey(newer.entry, newer.update), inheritance] as const;
  });
  return Object.fromEntries(inheritances);
}
