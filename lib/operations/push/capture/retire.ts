import { attempt } from '../../../base/errors.js';
import { say } from '../../../base/output.js';
import { shortList } from '../../../base/text.js';
import { notContained } from '../../../git/history.js';
import { isBranch } from '../../../git/refs.js';
import { readQueue } from '../../../queue/read.js';
import { dequeue } from '../../../queue/write.js';
import { isForced, pushKind, type Update } from '../entry.js';
import type { PushContext } from './context.js';
import { whyUnqueueable } from './limits.js';
import { planPush } from './plan.js';

/** After a push that succeeded, takes out the entries whose every ref the remote is now known to have. */
export async function retireCovered(push: PushContext, startedAt: number): Promise<void> {
  const { entries } = await readQueue(push.repository, [pushKind]);
  // The refs are read after the push, and may have moved during it, so what was queued meanwhile is not judged by them.
  const candidates = entries
    .filter((entry) => Date.parse(entry.askedAt) < startedAt)
    .filter((entry) => push.urls.some(({ shown }) => shown === entry.url));
  const plan = candidates.length > 0 && !whyUnqueueable(push) ? await planPush(push) : undefined;
  if (!plan) return;
  const pushed = new Map(plan.updates.map(({ destination, oid }) => [destination, oid]));
  const queued = candidates.flatMap((entry) => entry.updates);
  // --follow-tags passes over a tag that the remote has with another value, so it vouches only for a followed one.
  const mayBeSkipped = new Set(plan.updates.filter(({ followed }) => followed).map(({ destination }) => destination));
  const covered = new Set(
    queued.filter(
      ({ destination, oid, followed }) =>
        pushed.get(destination) === oid && (followed || !mayBeSkipped.has(destination)),
    ),
  );
  for (const [destination, tip] of pushed) {
    if (tip === null || !isBranch(destination)) continue;
    const earlier = queued.filter(
      (update): update is Update & { oid: string } =>
        update.destination === destination && update.oid !== null && !isForced(update),
    );
    const lacking = await notContained(
      push.git,
      earlier.map(({ oid }) => oid),
      [tip],
    );
    for (const update of earlier) if (!lacking.has(update.oid)) covered.add(update);
  }
  const retired = candidates
    .filter((entry) => entry.updates.every((update) => covered.has(update)))
    // Where the queue is read-only the entry stays, and the next replay finds that the remote has it.
    .flatMap((entry) => attempt(() => (dequeue(entry, 'retired', 'a later push delivered it'), entry.id)) ?? []);
  if (retired.length > 0) say(`this push delivered what was queued as ${shortList(retired, 5)}.`);
}
