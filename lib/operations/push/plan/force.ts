import { isBranch } from '../../../git/refs.js';
import type { Update } from '../entry.js';
import type { Inheritance } from './memory.js';
import type { Ancestry, RemoteFacts } from './types.js';

export async function contains(ancestry: Ancestry, tip: string, commit: string): Promise<boolean> {
  return tip === commit || (await ancestry.notIn(tip, [commit])).size === 0;
}

/**
 * A push that replaced another gets the least force that puts it in the place of `current`: none for a fast-forward, a
 * lease on a commit that its series pushed or meant to overwrite, and otherwise the first force of that series.
 */
export async function fitForce(
  update: Update,
  inheritance: Inheritance | undefined,
  current: string | null,
  ancestry: Ancestry,
): Promise<Update> {
  const { oid, destination } = update;
  if (!inheritance?.forced) return update;
  const isExpected = current !== null && [...inheritance.commits, ...(inheritance.leases ?? [])].includes(current);
  if (oid === null) return isExpected || current === null ? { ...update, lease: current } : update;
  if (current === null || current === oid || (isBranch(destination) && (await contains(ancestry, oid, current))))
    return { ...update, force: false, lease: null };
  return {
    ...update,
    ...(isExpected ? { force: false, lease: current } : inheritance.forced),
  };
}

/** A force or a deletion that would erase commits which the tracking ref does not have. A lease sees to that itself. */
export async function findUnseenLoss(updates: readonly Update[], remote: RemoteFacts): Promise<Update | undefined> {
  for (const update of updates.filter(({ force, oid, lease }) => (force || oid === null) && lease === null)) {
    const { destination, base, oid } = update;
    const current = remote.refs.get(destination);
    if (current && current !== base && !(oid && isBranch(destination) && (await contains(remote, oid, current))))
      return update;
  }
  return undefined;
}
