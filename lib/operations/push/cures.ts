// What to do about a push that is held, or that the remote has rejected or is going to.

import { readCopy } from '../../fetch/store.js';
import { asSubmodule } from '../../fetch/wording.js';
import { isBranch, isTag } from '../../git/refs.js';
import { repositoryAt } from '../../git/repository.js';
import type { Cure, Diverged, Forecast } from '../../reasons/cures.js';
import type { Failure, RejectedRef } from '../../reasons/failures.js';
import { isAboutSecret, type Hold } from '../../reasons/holds.js';
import { readSettings } from '../../user/settings.js';
import { isOrdinary, type PushEntry, type Update } from './entry.js';
import { contains } from './plan/force.js';
import { refKey, type PushMemory } from './plan/memory.js';
import type { TagReach } from './plan/tags.js';
import type { QueueFacts } from './plan/types.js';

function divergence({ remote, url, worktree }: PushEntry, { source, destination }: Update): Diverged {
  const commonDir = repositoryAt(worktree)?.commonDir;
  return {
    remote: remote ?? url,
    ref: destination,
    branch: source !== null && isBranch(source) ? source : undefined,
    // If there is no copy yet, the agent's blocked fetch will request one.
    hasCopy: Boolean(remote && commonDir && readSettings().fetch && readCopy({ commonDir, url })?.refs[destination]),
    submodule: asSubmodule(worktree),
  };
}

function cureForRejection(entry: PushEntry, refs: readonly RejectedRef[]): Cure | undefined {
  const { id, remote, updates } = entry;
  const rejected = refs.find(({ why }) => why === 'behind' || why === 'stale-lease');
  const update = updates.find(
    ({ destination, typedDestination: typed }) =>
      rejected?.ref === destination || (typed !== undefined && rejected?.ref.endsWith(`/${typed}`)),
  );
  if (update) {
    const { branch, ...diverged } = divergence(entry, update);
    // A force that came too late went out as a lease on what the tracking ref said.
    const lease = update.lease ?? update.base;
    return rejected?.why === 'stale-lease' && remote && lease && branch
      ? { code: 'take-theirs', id, ...diverged, branch, lease }
      : { code: 'rebase', id, ...diverged, branch };
  }
  if (refs.some(({ why }) => why === 'tag-exists')) return { code: 'rename-tag', id };
  const hasBranch = updates.some(({ destination, oid }) => oid !== null && isBranch(destination));
  return refs.some(({ why }) => why === 'rule') ? { code: 'obey-remote', id, hasBranch } : undefined;
}

/** For a failure that trying again would not mend. */
export function cureFor(entry: PushEntry, failure: Failure): Cure | undefined {
  switch (failure.code) {
    case 'rejected':
      return cureForRejection(entry, failure.refs);
    case 'hook-failed':
      return failure.ending.code === 'exited' ? { code: 'satisfy-hook', id: entry.id } : undefined;
    case 'ambiguous-name':
    case 'nothing-to-delete':
    case 'no-such-name':
      return { code: 'push-again', id: entry.id };
    default:
      return undefined;
  }
}

/** For the holds that the agent can lift by itself. `refs` are the repository's. */
export function cureForHolds(
  { id, remote, url, updates }: PushEntry,
  holds: readonly Hold[],
  tags: TagReach,
  refs: ReadonlyMap<string, string>,
): Cure | undefined {
  if (holds.some(isAboutSecret)) return { code: 'remove-secret', id };
  const isStranded = ({ destination, onBranch }: Update): boolean =>
    isTag(destination) &&
    holds.some((hold) => hold.code === 'carries-discarded' || (hold.code === 'ref-moved' && hold.ref === onBranch));
  // If the entry also has a branch, that branch must be pushed again first.
  const tag = updates.every(({ destination }) => isTag(destination)) ? updates.findLast(isStranded) : undefined;
  const branch = tag?.onBranch ?? holds.flatMap((hold) => (hold.code === 'carries-discarded' && hold.branch) || [])[0];
  if (!tag || !branch || !refs.has(branch)) return undefined;
  return {
    code: 'tag-again',
    id,
    remote: remote ?? url,
    ref: tag.destination,
    branch,
    isAnnotated: tags.isAnnotated(tag),
  };
}

/** Why a push is going to fail, if that can be seen without asking the remote. */
export async function forecastOf(
  entry: PushEntry,
  memory: PushMemory,
  facts: Pick<QueueFacts, 'notIn' | 'onceHeld'>,
): Promise<Forecast | undefined> {
  for (const update of entry.updates.filter(({ destination }) => isBranch(destination))) {
    const key = refKey(entry, update);
    const refusal = memory.refused?.[key];
    if (refusal)
      return { code: 'refused-again', ref: update.destination, words: refusal.replace('[remote rejected] ', '') };
    const rejectedAt = memory.rejectedAt[key];
    const tip = rejectedAt ?? update.base;
    if (!isOrdinary(update) || tip === null || (await contains(facts, update.oid ?? '', tip))) continue;
    if (tip !== update.base || entry.remote === null) return { code: 'behind-remote', ...divergence(entry, update) };
    // A lease on commits that the branch never had would overwrite someone else's work.
    const mayBeRewrite = !rejectedAt && (await facts.onceHeld(update, tip));
    return { code: 'behind-tracking', ...divergence(entry, update), mayBeRewrite };
  }
  return undefined;
}
