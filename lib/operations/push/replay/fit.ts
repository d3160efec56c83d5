import type { Git } from '../../../git/command.js';
import { contains } from '../../../git/history.js';
import { isBranch, refsNamed } from '../../../git/refs.js';
import type { Update } from '../entry.js';
import { inheritanceKey, refKey, type PushMemory } from './memory.js';
import type { Slot } from './replace.js';

/** Git looks a short destination up on the remote. Changes the update to what it means there, or gives git's objection. */
export function resolveDestination(update: Update, remoteRefs: ReadonlyMap<string, string>): string | undefined {
  const typed = update.typedDestination;
  const [meant, other] = typed === undefined ? [] : refsNamed(typed).filter((ref) => remoteRefs.has(ref));
  if (other) return `dst refspec ${typed} matches more than one ref on the remote: push again with its full name`;
  if (meant && meant !== update.destination)
    Object.assign(update, { destination: meant, base: null, setUpstream: update.setUpstream && isBranch(meant) });
  return undefined;
}

/** A push that replaced another is ordinary where it is a fast-forward from `current`, however it was typed. */
export async function fitForce(
  view: Git,
  { entry, update }: Slot,
  memory: PushMemory,
  current: string | null,
): Promise<void> {
  const { forced, commits } = memory.inherited[inheritanceKey(entry, update)] ?? {};
  if (!forced || update.oid === null) return;
  const isFastForward =
    current === null ||
    current === update.oid ||
    (isBranch(update.destination) && (await contains(view, update.oid, current)));
  const isOwnCommit = current !== null && commits?.includes(current);
  Object.assign(
    update,
    isFastForward ? { force: false, lease: null } : isOwnCommit ? { force: false, lease: current } : forced,
  );
}

/** What the remote is believed to hold, without asking it. */
export function believedTip({ entry, update }: Slot, memory: PushMemory): string | null {
  return memory.rejectedAt[refKey(entry, update)] ?? update.base;
}
