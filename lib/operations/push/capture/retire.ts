import { attempt } from '../../../base/errors.js';
import { groupBy } from '../../../base/lists.js';
import { shortList } from '../../../base/text.js';
import { say } from '../../../gate/show.js';
import { notContained } from '../../../git/history.js';
import { isBranch } from '../../../git/refs.js';
import { setAside } from '../../../queue/departed.js';
import { readQueue } from '../../../queue/read.js';
import { isForced, pushKind, type Update } from '../entry.js';
import type { PushContext } from './context.js';
import { whyUnqueueable } from './limits.js';
import { planPush, type Plan } from './plan.js';

/** Of the queued updates, those that this push has delivered, and those whose commit it has replaced. */
async function findSettled(
  { git }: PushContext,
  plan: Plan,
  queued: readonly Update[],
): Promise<Map<Update, 'delivered' | 'replaced'>> {
  const settled = new Map<Update, 'delivered' | 'replaced'>();
  const byDestination = groupBy(queued, ({ destination }) => [destination]);
  for (const { destination, source, oid: tip, followed } of plan.updates) {
    const earlier = byDestination.get(destination) ?? [];
    // --follow-tags passes over a tag that the remote has with another value, so it vouches only for a followed one.
    for (const update of earlier)
      if (update.oid === tip && (update.followed || !followed)) settled.set(update, 'delivered');
    const others = earlier.filter((update) => update.oid !== tip && update.oid !== null);
    if (tip === null || !isBranch(destination) || others.length === 0) continue;
    const lacking = await notContained(
      git,
      others.map(({ oid }) => oid ?? ''),
      [tip],
    );
    for (const update of others) {
      const isSameSource = source !== null && update.source === source;
      if (lacking.has(update.oid ?? '') ? isSameSource : isSameSource || !isForced(update))
        settled.set(update, lacking.has(update.oid ?? '') ? 'replaced' : 'delivered');
    }
  }
  return settled;
}

/** After a push that succeeded, takes out the entries that it has delivered or replaced. */
export async function retireCovered(push: PushContext, startedAt: number): Promise<void> {
  const { repository } = push;
  const { entries } = await readQueue(repository, [pushKind]);
  // The refs are read after the push, and may have moved during it, so what was queued meanwhile is not judged by them.
  const candidates = entries.filter(
    ({ askedAt, url }) => Date.parse(askedAt) < startedAt && push.urls.some(({ shown }) => shown === url),
  );
  const plan = candidates.length > 0 && !whyUnqueueable(push) ? await planPush(push) : undefined;
  if (!plan) return;
  const settled = await findSettled(
    push,
    plan,
    candidates.flatMap(({ updates }) => updates),
  );
  const done = { delivered: [] as string[], replaced: [] as string[] };
  for (const entry of candidates.filter(({ updates }) => updates.every((update) => settled.has(update)))) {
    const how = entry.updates.some((update) => settled.get(update) === 'replaced') ? 'replaced' : 'delivered';
    // Where the queue is read-only the entry stays, and the next replay finds that the remote has it.
    attempt(() => (setAside(entry, how), done[how].push(entry.id)));
  }
  for (const [how, ids] of Object.entries(done))
    if (ids.length > 0) say(`this push ${how} what was queued as ${shortList(ids, 5)}.`);
}
