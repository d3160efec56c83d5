// What a push that git itself has delivered does to the queue. It is the newest request, and its refs are what the remote
// now holds, so the rules of a replay decide.

import type { PushEntry, Update } from '../entry.js';
import { contains } from './force.js';
import { inheritanceKey, NO_MEMORY } from './memory.js';
import { findInheritances, findReplacements, inOrderAsked, refPushesOf } from './replace.js';
import { isDelivered } from './step.js';
import type { Ancestry, ReplacementFacts } from './types.js';

/** --follow-tags passes over a tag that the remote has with another value, so all it shows is that some tag is there. */
const SOME_TAG = '';

export interface Landing {
  retired: Map<PushEntry, 'delivered' | 'replaced'>;
  /** The landed updates whose upstream a retired entry would have set. */
  upstreams: Update[];
}

export async function planLanding(
  queued: readonly PushEntry[],
  landed: PushEntry,
  ancestry: Ancestry,
): Promise<Landing> {
  const facts: ReplacementFacts = {
    notIn: ancestry.notIn,
    // The landed commit is its ref's tip, so a commit that it lacks is off that ref. A bare commit has no ref to tell by.
    whyTakenBack: ({ source }) => (source === null ? undefined : { code: 'ref-moved', ref: source }),
    hasFailed: () => false,
  };
  const asked = [...inOrderAsked(queued), ...refPushesOf([landed]).filter(({ update }) => !update.followed)];
  const replacements = (await findReplacements(asked, facts)).filter(({ newer }) => newer.entry === landed);
  const isContained = new Map(replacements.map((one) => [one.older.update, one.isContained]));
  const held = new Map(
    landed.updates.map(({ destination, oid, followed }) => [destination, followed ? SOME_TAG : oid]),
  );
  const remote = { ...facts, hasMovedPast: ({ oid }: Update, tip: string) => contains(facts, tip, oid ?? '') };
  const isSettled = async (update: Update): Promise<boolean> => {
    const current = held.get(update.destination);
    return isContained.has(update) || (current !== undefined && isDelivered(update, current, remote));
  };

  const retired: Landing['retired'] = new Map();
  for (const entry of queued.filter(({ url }) => url === landed.url)) {
    // An upstream that the landed push cannot take over is left for the replay to set.
    const keepsUpstream = entry.updates.some((update) => update.setUpstream && !isContained.has(update));
    if (keepsUpstream || !(await Promise.all(entry.updates.map(isSettled))).every(Boolean)) continue;
    retired.set(entry, entry.updates.some((update) => isContained.get(update) === false) ? 'replaced' : 'delivered');
  }
  const inherited = findInheritances(asked, replacements, NO_MEMORY, facts);
  const upstreams = landed.updates.filter((update) => inherited[inheritanceKey(landed, update)]?.setUpstream);
  return { retired, upstreams };
}
