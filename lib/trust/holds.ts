import { unique } from '../base/lists.js';
import { shortList } from '../base/text.js';
import { isExposed } from '../gate/exposed.js';
import { realPath } from '../gate/look.js';
import { shortRef } from '../git/refs.js';
import type { Trust } from './store.js';

/** A reason why an entry needs a person's yes. */
export interface Hold {
  reason: string;
  /**
   * Set where the repository or the URL is in doubt, so that rw does not so much as contact the URL.
   * `rw init` lifts `untrusted` and `changed`. Nothing lifts `exposed`: a sandbox can edit what it names.
   * `refused` is a person's no to the host.
   */
  doubt?: 'untrusted' | 'changed' | 'exposed' | 'refused';
}

export const holdFor = (reason: string): Hold => ({ reason });

export function explainHolds(holds: readonly Hold[], limit = 3): string {
  return shortList(unique(holds.map(({ reason }) => reason)), limit, '; ');
}

export function urlHolds(url: string, trust: Trust | undefined): Hold[] {
  const holds: Hold[] = [];
  const actual = url.startsWith('/') ? realPath(url) : url;
  if (trust && !trust.urls.includes(actual))
    holds.push({ reason: `${actual} was not a push URL at rw init`, doubt: 'changed' });
  if (url.startsWith('/') && isExposed(url)) {
    holds.push({ reason: `${url} lies in the workspace, where a sandbox can edit its hooks`, doubt: 'exposed' });
  }
  return holds;
}

/** Tells which refs `rw init --only` allows. A glob may name the ref in full, or by its short name. */
export async function allowedRefs(trust: Trust | undefined): Promise<(ref: string) => boolean> {
  if (!trust?.only.length) return () => true;
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(trust.only, { bash: true, nonegate: true, noextglob: true });
  return (ref) => matches(ref) || (!shortRef(ref).startsWith('refs/') && matches(shortRef(ref)));
}
