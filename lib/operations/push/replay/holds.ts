import { isGarbled } from '../../../base/text.js';
import { isBranch, isTag, shortRef } from '../../../git/refs.js';
import type { Hold } from '../../../reasons/holds.js';
import { isForced, type PushEntry, type Update } from '../entry.js';

const DAY_MS = 86_400_000;

function whyUnusual(update: Update, isAllowed: (ref: string) => boolean): Hold | undefined {
  const { source, destination: ref } = update;
  if (update.oid === null) return { code: 'deletion', ref };
  if (isForced(update)) return { code: 'force', ref };
  if (isGarbled(ref)) return { code: 'garbled-ref', ref };
  if (!isBranch(ref) && !isTag(ref)) return { code: 'odd-ref', ref };
  if (source !== null && shortRef(source) === source) return { code: 'odd-ref', ref: source };
  return isAllowed(ref) ? undefined : { code: 'outside-only', ref };
}

/** The holds that follow from what a push asks for. `updates` are those that the remote may still lack. */
export function pushHolds(entry: PushEntry, updates: readonly Update[], isAllowed: (ref: string) => boolean): Hold[] {
  const holds = updates.flatMap((update) => whyUnusual(update, isAllowed) ?? []);
  if (entry.hookPending) holds.push({ code: 'hook-pending' });
  // A date in the future would keep an entry young for ever.
  if (Math.abs(Date.now() - Date.parse(entry.askedAt)) > DAY_MS) holds.push({ code: 'old' });
  return holds;
}
