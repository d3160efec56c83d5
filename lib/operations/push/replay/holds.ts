import { isGarbled } from '../../../base/text.js';
import { isBranch, isTag, refLabel, shortRef } from '../../../git/refs.js';
import { holdFor, type Hold } from '../../../trust/holds.js';
import { isForced, type PushEntry, type Update } from '../entry.js';

const DAY_MS = 86_400_000;

function whyUnusual(update: Update, isAllowed: (ref: string) => boolean): string | undefined {
  const { source, destination } = update;
  const name = refLabel(destination);
  if (update.oid === null) return `it deletes ${name} from the remote`;
  if (isForced(update)) return `it force-pushes ${name}`;
  if (isGarbled(destination)) return `${name} may stand for a name that is not UTF-8`;
  if (!isBranch(destination) && !isTag(destination)) return `${name} is neither a branch nor a tag`;
  if (source !== null && shortRef(source) === source) return `${source} is neither a branch nor a tag`;
  return isAllowed(destination) ? undefined : `${name} is outside the refs given to rw init --only`;
}

/** The holds that follow from what a push asks for. `updates` are those that the remote may still lack. */
export function pushHolds(entry: PushEntry, updates: readonly Update[], isAllowed: (ref: string) => boolean): Hold[] {
  const reasons = updates.flatMap((update) => whyUnusual(update, isAllowed) ?? []);
  if (entry.hookPending) reasons.push('its pre-push hook has yet to run');
  // A date in the future would keep an entry young for ever.
  if (Math.abs(Date.now() - Date.parse(entry.askedAt)) > DAY_MS) reasons.push('it is over a day old');
  return reasons.map(holdFor);
}
