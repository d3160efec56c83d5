// The first half of the plan, which needs no remote: which entries retire, and what the rest ask for, wait for and are
// held by. Nothing that is given to it is changed.

import { groupBy, unique } from '../../../base/lists.js';
import { isBranch } from '../../../git/refs.js';
import type { Hold } from '../../../reasons/holds.js';
import { isForced, withUpdates, type PushEntry, type Update } from '../entry.js';
import { fitForce } from './force.js';
import { inheritanceKey, refKey, type PushMemory } from './memory.js';
import { findInheritances, findReplacements, inOrderAsked, withPredecessors, type Replacement } from './replace.js';
import type { PlannedPush, PushPlan, QueueFacts } from './types.js';

function without(entry: PushEntry, destinations: readonly string[] = []): Update[] {
  const gone = new Set(destinations);
  return entry.updates.filter(({ destination }) => !gone.has(destination));
}

/** An atomic entry is replaced whole or not at all. */
function keepingAtomic(replacements: readonly Replacement[]): Replacement[] {
  const byEntry = groupBy(replacements, ({ older }) => [older.entry]);
  return replacements.filter(
    ({ older: { entry } }) => !entry.atomic || byEntry.get(entry)?.length === entry.updates.length,
  );
}

/** The entry as it will go out. `named` has the tags that an entry it replaced asked for by name. */
async function withInheritance(
  entry: PushEntry,
  memory: PushMemory,
  named: ReadonlySet<Update>,
  facts: QueueFacts,
): Promise<PushEntry> {
  const updates: Update[] = [];
  let { createdAt, pushOptions, hookPending } = entry;
  for (const update of without(entry, memory.trimmed[entry.digest])) {
    const inheritance = memory.inherited[inheritanceKey(entry, update)];
    // What waited for the older entry now waits for this one.
    if (inheritance && inheritance.since < createdAt) createdAt = inheritance.since;
    pushOptions = [
      ...(inheritance?.pushOptions ?? []).filter((option) => !pushOptions.includes(option)),
      ...pushOptions,
    ];
    if (entry.hookSkipped && inheritance?.hookPending) hookPending = true;
    const upstreamTimes = [inheritance?.upstreamAskedAt ?? [], update.setUpstream ? entry.askedAt : []].flat();
    updates.push({
      ...(await fitForce(update, inheritance, update.base, facts)),
      setUpstream: update.setUpstream || inheritance?.setUpstream === true,
      ...(inheritance?.setUpstream && { upstreamAskedAt: upstreamTimes.sort().at(-1) }),
      followed: update.followed && !named.has(update),
    });
  }
  return withUpdates(
    { ...entry, createdAt, pushOptions, hookPending, hookSkipped: entry.hookSkipped && !hookPending },
    updates,
  );
}

/** For each entry, the pushes of its refs that come just before it, and the later deletions that took it back. */
function orderByRef(entries: readonly PushEntry[]): Map<PushEntry, Pick<PlannedPush, 'after' | 'holds'>> {
  const order = new Map(entries.map((entry) => [entry, { after: [] as PushEntry[], holds: [] as Hold[] }]));
  for (const series of groupBy(inOrderAsked(entries), ({ entry, update }) => [refKey(entry, update)]).values()) {
    const lastDeletion = series.findLastIndex(({ update }) => update.oid === null);
    const deleter = series[lastDeletion]?.entry;
    for (const [index, { entry, update }] of series.entries()) {
      const [own, before] = [order.get(entry), series[index - 1]];
      if (before) own?.after.push(before.entry);
      if (deleter && index < lastDeletion && update.oid !== null)
        own?.holds.push({ code: 'deleted-later', id: deleter.id, ref: update.destination });
    }
  }
  return order;
}

/** Tags must not carry out the commits of a push that will never go. */
function findLastingHolds(
  entries: readonly PushEntry[],
  replacements: readonly Replacement[],
  { tags, dropped }: QueueFacts,
): Map<PushEntry, Hold> {
  const holds = new Map<PushEntry, Hold>();
  for (const replacement of replacements.filter(({ isContained }) => !isContained)) {
    const { oid, source: branch } = replacement.older.update;
    const hold: Hold = { code: 'carries-discarded', commit: oid ?? '', branch };
    for (const entry of tags.leftOn(replacement, entries)) holds.set(entry, hold);
  }
  for (const entry of entries) {
    if (tags.carriersOf(entry, dropped, () => false).length > 0) holds.set(entry, { code: 'branch-dropped' });
  }
  return holds;
}

/** Only the newer push is judged, so the older must ask for nothing that it does not. */
const maySendAlone = ({ older: { entry, update }, newer, isContained }: Replacement): boolean =>
  isContained &&
  isBranch(update.destination) &&
  !isForced(update) &&
  !entry.hookPending &&
  entry.pushOptions.every((option) => newer.entry.pushOptions.includes(option));

export async function planQueue(
  queued: readonly PushEntry[],
  before: PushMemory,
  facts: QueueFacts,
): Promise<PushPlan> {
  const entries = queued.map((entry) => ({ ...entry, updates: without(entry, before.trimmed[entry.digest]) }));
  const asked = inOrderAsked(entries);
  const replacements = keepingAtomic(await findReplacements(asked, facts));
  const [lostBy, gainedBy] = [
    groupBy(replacements, ({ older }) => [older.entry]),
    groupBy(replacements, ({ newer }) => [newer.entry]),
  ];
  const isRetired = (entry: PushEntry): boolean => lostBy.get(entry)?.length === entry.updates.length;
  const trimmed = [...lostBy]
    .filter(([entry]) => !isRetired(entry))
    .map(([{ digest }, lost]) => [
      digest,
      [...(before.trimmed[digest] ?? []), ...lost.map(({ older }) => older.update.destination)],
    ]);
  const inherited = withPredecessors(asked, replacements, before, facts);
  const memory: PushMemory = {
    ...before,
    inherited: { ...inherited, ...findInheritances(asked, replacements, { ...before, inherited }, facts) },
    trimmed: { ...before.trimmed, ...Object.fromEntries(trimmed) },
  };

  const named = new Set(replacements.flatMap(({ older, newer }) => (older.update.followed ? [] : newer.update)));
  const planned = new Map<PushEntry | undefined, PushEntry>();
  for (const entry of entries.filter((one) => !isRetired(one)))
    planned.set(entry, await withInheritance(entry, memory, named, facts));
  const staying = [...planned.values()];
  const [order, lastingHolds] = [orderByRef(staying), findLastingHolds(staying, replacements, facts)];
  const pushes = entries.flatMap((one): PlannedPush[] => {
    const entry = planned.get(one);
    if (!entry) return [];
    const { after = [], holds = [] } = order.get(entry) ?? {};
    const contained = (gainedBy.get(one) ?? []).filter(maySendAlone).map(({ older }) => older);
    return [{ entry, after: unique(after), holds, lastingHold: lastingHolds.get(entry), contained }];
  });
  const retired = entries.flatMap((entry, index) => {
    const by = isRetired(entry) && planned.get(lostBy.get(entry)?.at(-1)?.newer.entry);
    return by ? [[queued[index] ?? entry, by] as const] : [];
  });
  return { retired: new Map(retired), pushes, memory };
}
