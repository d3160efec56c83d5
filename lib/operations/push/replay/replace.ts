// An entry means "this ref, at that URL, should hold this commit". Agents amend and rebase all day, so the newest
// request is the wish, and takes the place of the older ones.

import { groupBy, unique } from '../../../base/lists.js';
import { isBranch } from '../../../git/refs.js';
import { isForced, type PushEntry, type Update } from '../entry.js';
import { inheritanceKey, refKey, type Force, type Inheritance, type PushMemory } from './memory.js';

/** One ref of one entry. */
export interface Slot {
  entry: PushEntry;
  update: Update;
}

export interface Facts {
  /** Which of these commits the tip does not contain. */
  notIn(tip: string, commits: string[]): Promise<Set<string>>;
  isOffItsBranch(update: Update): boolean;
  hasFailed(entry: PushEntry): boolean;
}

export interface Replacement {
  older: Slot;
  newer: Slot;
  /** The older commit is in the newer one's history. Otherwise it was discarded. */
  isContained: boolean;
}

/** Asking again moves an entry to the end of this order, though it keeps its place in the queue. */
export const inOrderAsked = (entries: readonly PushEntry[]): PushEntry[] =>
  entries.toSorted((a, b) => Date.parse(a.askedAt) - Date.parse(b.askedAt));

export const slotsOf = (entries: readonly PushEntry[]): Slot[] =>
  entries.flatMap((entry) => entry.updates.map((update) => ({ entry, update })));

export async function findReplacements(entries: readonly PushEntry[], facts: Facts): Promise<Replacement[]> {
  const pushed = slotsOf(inOrderAsked(entries)).filter(({ update }) => update.oid !== null);
  const found: Replacement[] = [];
  for (const olders of groupBy(pushed, ({ entry, update }) => [`${refKey(entry, update)} ${update.source}`]).values()) {
    const newer = olders.pop();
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
      if (isContained ? !asksMore : facts.isOffItsBranch(older.update)) found.push({ older, newer, isContained });
    }
  }
  const byEntry = groupBy(found, ({ older }) => [older.entry]);
  return found.filter(({ older: { entry } }) => !entry.atomic || byEntry.get(entry)?.length === entry.updates.length);
}

/** One lease for a whole series of rewrites: what the remote held before the first force among them. */
function firstForce(series: readonly Slot[], memory: PushMemory, facts: Facts): Force | null {
  for (const [index, { entry, update }] of series.entries()) {
    // A force that has failed was made on a wrong belief about the remote.
    if (index < series.length - 1 && facts.hasFailed(entry)) continue;
    const inherited = memory.inherited[inheritanceKey(entry, update)]?.forced;
    if (inherited) return inherited;
    if (!isForced(update)) continue;
    const isOnQueuedCommit = series.some((slot) => slot.update.oid === update.lease);
    const lease = update.lease === null ? update.base : isOnQueuedCommit ? (update.base ?? '') : update.lease;
    return { force: lease === null, lease };
  }
  return null;
}

/**
 * Notes in `memory` what each newer push takes over, and changes the entries, as they are held in memory, to match.
 * Returns the entries of which nothing is left, each with one that replaced it.
 */
export function applyReplacements(
  entries: readonly PushEntry[],
  replacements: readonly Replacement[],
  memory: PushMemory,
  facts: Facts,
): Map<PushEntry, PushEntry> {
  const inheritanceOf = ({ entry, update }: Slot): Inheritance | undefined =>
    memory.inherited[inheritanceKey(entry, update)];
  const lastUpstream = new Map(
    slotsOf(inOrderAsked(entries)).flatMap(({ entry, update }) =>
      update.setUpstream ? [[update.source, refKey(entry, update)]] : [],
    ),
  );
  for (const [newer, own] of groupBy(replacements, (one) => [one.newer])) {
    const series = [...own.map(({ older }) => older), newer];
    const upstream = lastUpstream.get(newer.update.source);
    memory.inherited[inheritanceKey(newer.entry, newer.update)] = {
      since:
        series.map((slot) => inheritanceOf(slot)?.since ?? slot.entry.createdAt).sort()[0] ?? newer.entry.createdAt,
      forced: firstForce(series, memory, facts),
      commits: unique(series.flatMap((slot) => [...(inheritanceOf(slot)?.commits ?? []), slot.update.oid ?? ''])).slice(
        -20,
      ),
      setUpstream: upstream
        ? upstream === refKey(newer.entry, newer.update)
        : series.some((slot) => inheritanceOf(slot)?.setUpstream),
    };
    newer.update.followed &&= series.every(({ update }) => update.followed);
  }

  const replaced = new Map<PushEntry, PushEntry>();
  for (const [entry, own] of groupBy(replacements, ({ older }) => [older.entry])) {
    const gone = new Set(own.map(({ older }) => older.update));
    const newest = own.at(-1)?.newer.entry;
    if (newest && gone.size === entry.updates.length) replaced.set(entry, newest);
    else {
      entry.updates = entry.updates.filter((update) => !gone.has(update));
      memory.trimmed[entry.digest] = [
        ...(memory.trimmed[entry.digest] ?? []),
        ...[...gone].map(({ destination }) => destination),
      ];
    }
  }
  for (const slot of slotsOf(entries)) {
    const { since = slot.entry.createdAt, setUpstream = false } = inheritanceOf(slot) ?? {};
    // What waited for the older entry now waits for this one.
    if (since < slot.entry.createdAt) slot.entry.createdAt = since;
    slot.update.setUpstream ||= setUpstream;
  }
  return replaced;
}
