// The second half of the plan: what to do with one push, given what its remote holds. Nothing that is given to it is changed.

import { isBranch, isTag, refsNamed } from '../../../git/refs.js';
import type { Failure } from '../../../reasons/failures.js';
import { isForced, withUpdates, type PushEntry, type Update } from '../entry.js';
import { contains, fitForce } from './force.js';
import { inheritanceKey, type PushMemory } from './memory.js';
import type { PushStep, RemoteFacts } from './types.js';

/** Whether a remote whose ref holds `current` has what the update asks for. */
export async function isDelivered(
  update: Update,
  current: string | null,
  facts: Pick<RemoteFacts, 'notIn' | 'hasMovedPast'>,
): Promise<boolean> {
  const { destination, oid, base, followed } = update;
  if (current === oid || (followed && current !== null)) return true;
  if (current === null || oid === null || isForced(update) || !isBranch(destination)) return false;
  // The tracking ref was already past this commit when it was queued, so git would have rejected it then.
  if (base !== null && base !== oid && (await contains(facts, base, oid))) return false;
  return facts.hasMovedPast(update, current);
}

/** A remote may hide a ref from its listing, so only its answer to a deletion shows that the ref is gone. */
export async function findLacking(updates: readonly Update[], remote: RemoteFacts): Promise<Update[]> {
  const lacking: Update[] = [];
  for (const update of updates) {
    if (update.oid === null || !(await isDelivered(update, remote.refs.get(update.destination) ?? null, remote)))
      lacking.push(update);
  }
  return lacking;
}

/** Git makes up a full name for a new ref only after the kind of the local ref that is pushed. */
export const needsExistingRef = ({ source, base, typedDestination }: Update): boolean =>
  typedDestination !== undefined && base === null && !isBranch(source ?? '') && !isTag(source ?? '');

/** Git looks a short destination up on the remote. Gives the update as it is meant there, or git's objection. */
async function resolveDestination(update: Update, remote: RemoteFacts): Promise<Update | Failure> {
  const typed = update.typedDestination;
  if (typed === undefined) return update;
  const matches = refsNamed(typed).map((refs) => refs.filter((ref) => remote.refs.has(ref)));
  const [listed, other] = matches.find((refs) => refs.length > 0) ?? [];
  if (other) return { code: 'ambiguous-name', name: typed };
  const meant = listed ?? (needsExistingRef(update) ? await remote.findUnlisted(typed) : update.destination);
  if (meant === undefined) return { code: update.oid === null ? 'nothing-to-delete' : 'no-such-name', name: typed };
  if (meant === update.destination) return update;
  return { ...update, destination: meant, base: null, setUpstream: update.setUpstream && isBranch(meant) };
}

/** `isTracked` says whether the tracking refs speak for this remote. */
export async function planStep(
  planned: PushEntry,
  memory: PushMemory,
  remote: RemoteFacts,
  { isTracked }: { isTracked: boolean },
): Promise<PushStep> {
  const resolved: Update[] = [];
  for (const update of planned.updates) {
    const inheritance = memory.inherited[inheritanceKey(planned, update)];
    const fitted = await fitForce(update, inheritance, remote.refs.get(update.destination) ?? null, remote);
    const meant = await resolveDestination(fitted, remote);
    if ('code' in meant) return { action: 'fail', reason: meant, entry: planned, lacking: [], leftOut: [] };
    // Plain git would have pushed before that newer work existed. Send it as a lease, so that the remote rejects it.
    const isTooLate = (meant.force || meant.oid === null) && (await remote.wouldEraseWorkAfter(meant, planned.askedAt));
    resolved.push(isTooLate ? { ...meant, force: false, lease: meant.lease ?? meant.base ?? '' } : meant);
  }
  // Where a newer push has replaced a branch of this one, its tags follow that push.
  const leftOut = memory.trimmed[planned.digest] ? [] : await remote.strayTags(resolved);
  const stray = new Set(leftOut);
  const entry = withUpdates(
    planned,
    resolved.filter((update) => !stray.has(update)),
  );
  const lacking = await findLacking(entry.updates, remote);
  const gone = lacking.find(({ destination, base, oid }) => isTracked && base && oid && !remote.refs.has(destination));
  if (!gone) return { action: lacking.length > 0 ? 'send' : 'retire', entry, lacking, leftOut };
  return { action: 'hold', reason: { code: 'gone-from-remote', ref: gone.destination }, entry, lacking, leftOut };
}
