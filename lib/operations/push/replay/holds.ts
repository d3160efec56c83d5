import { isGarbled } from '../../../base/text.js';
import { isBranch, isTag, shortRef } from '../../../git/refs.js';
import type { Hold } from '../../../reasons/holds.js';
import type { RefGlobs } from '../../../trust/ref-globs.js';
import type { Trust } from '../../../trust/store.js';
import { isForced, type PushEntry, type Update } from '../entry.js';

const DAY_MS = 86_400_000;

/** Which refs may go unasked. */
export interface RefRules {
  /** `rw init --only`. Where it is silent, a ref must be routine or among `allows`. */
  own: RefGlobs;
  allows: Trust['allows'];
  team: RefGlobs;
  defaultBranches: readonly string[] | undefined;
}

export const needsRoutine = ({ own, allows }: RefRules, ref: string): boolean =>
  own(ref) === 'silent' && !allows.includes(isTag(ref) ? 'tag' : 'default-branch');

function whyNotThisRef(ref: string, rules: RefRules): Hold | undefined {
  const { own, team, defaultBranches } = rules;
  if (team(ref) === 'out') return { code: 'team-ref', ref };
  if (own(ref) === 'out') return { code: 'outside-only', ref };
  if (!needsRoutine(rules, ref)) return undefined;
  if (isTag(ref)) return { code: 'tag' };
  if (defaultBranches?.length === 0) return { code: 'default-unknown' };
  // A remote whose disk ignores letter case takes Main for main.
  return defaultBranches?.some((name) => name.toLowerCase() === ref.toLowerCase())
    ? { code: 'default-branch', ref }
    : undefined;
}

function whyUnusual(update: Update): Hold | undefined {
  const { source, destination: ref } = update;
  if (update.oid === null) return { code: 'deletion', ref };
  if (isForced(update)) return { code: 'force', ref };
  if (isGarbled(ref)) return { code: 'garbled-ref', ref };
  if (!isBranch(ref) && !isTag(ref)) return { code: 'odd-ref', ref };
  if (/^refs\/heads\/((FETCH_|ORIG_)?HEAD$|(refs|heads|tags|remotes|origin|upstream)\/)/i.test(ref))
    return { code: 'ambiguous-ref', ref };
  return source !== null && shortRef(source) === source ? { code: 'odd-ref', ref: source } : undefined;
}

/** The holds that follow from what a push asks for. `updates` are those that the remote may still lack. */
export function pushHolds(entry: PushEntry, updates: readonly Update[], rules: RefRules): Hold[] {
  const holds = updates
    .flatMap((update) => [whyUnusual(update), whyNotThisRef(update.destination, rules)])
    .filter((hold) => hold !== undefined);
  if (entry.hookPending) holds.push({ code: 'hook-pending' });
  if (entry.hookSkipped) holds.push({ code: 'hook-skipped' });
  if (entry.pushOptions.length > 0) holds.push({ code: 'push-option', options: entry.pushOptions });
  // A date in the future would keep an entry young for ever.
  if (Math.abs(Date.now() - Date.parse(entry.askedAt)) > DAY_MS) holds.push({ code: 'old' });
  return holds;
}
