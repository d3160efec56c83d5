import type { Git } from '../../../git/command.js';
import { contains, inspectObjects, notContained } from '../../../git/history.js';
import { isBranch, refsNamed } from '../../../git/refs.js';
import type { Update } from '../entry.js';
import { inheritanceKey, refKey, type PushMemory } from './memory.js';
import type { Slot } from './replace.js';

/** Git looks a short destination up on the remote. Changes the update to what it means there, or gives git's objection. */
export function resolveDestination(update: Update, remoteRefs: ReadonlyMap<string, string>): string | undefined {
  const typed = update.typedDestination;
  const matches = typed === undefined ? [] : refsNamed(typed).map((refs) => refs.filter((ref) => remoteRefs.has(ref)));
  const [meant, other] = matches.find((refs) => refs.length > 0) ?? [];
  if (other) return `dst refspec ${typed} matches more than one ref on the remote: push again with its full name`;
  if (meant && meant !== update.destination)
    Object.assign(update, { destination: meant, base: null, setUpstream: update.setUpstream && isBranch(meant) });
  return undefined;
}

/** Git refuses a whole push that deletes a short name which the remote lacks. One that it was known to have is just done. */
export function objectToDeletion(
  updates: readonly Update[],
  remoteRefs: ReadonlyMap<string, string>,
): string | undefined {
  const missing = updates.find(
    ({ oid, base, typedDestination, destination }) =>
      oid === null && base === null && typedDestination && !remoteRefs.has(destination),
  );
  return (
    missing &&
    `unable to delete ${missing.typedDestination}, which the remote does not have: push the rest again without it`
  );
}

/** --follow-tags takes only a tag whose commit the remote has or gets. Until now the tracking refs stood in for the remote. */
export async function strayTags(
  view: Git,
  updates: readonly Update[],
  remoteRefs: ReadonlyMap<string, string>,
): Promise<Set<Update>> {
  const open = updates.filter(({ followed, destination }) => followed && !remoteRefs.has(destination));
  if (open.length === 0) return new Set();
  const objects = await inspectObjects(view, [...updates.flatMap(({ oid }) => oid ?? []), ...remoteRefs.values()]);
  const commitOf = (oid: string | null): string[] => [objects.get(oid ?? '')?.commit ?? []].flat();
  const tips = [...updates.filter(({ followed }) => !followed).map(({ oid }) => oid), ...remoteRefs.values()];
  const stray = await notContained(
    view,
    open.flatMap(({ oid }) => commitOf(oid)),
    tips.flatMap(commitOf),
  );
  return new Set(open.filter(({ oid }) => commitOf(oid).some((commit) => stray.has(commit))));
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
