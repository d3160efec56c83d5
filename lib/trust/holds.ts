import { isExposed } from '../gate/exposed.js';
import { realPath } from '../gate/look.js';
import { shortRef } from '../git/refs.js';
import type { Hold } from '../reasons/holds.js';
import type { Trust } from './store.js';

export function urlHolds(url: string, trust: Trust | undefined): Hold[] {
  const holds: Hold[] = [];
  const actual = url.startsWith('/') ? realPath(url) : url;
  if (trust && !trust.urls.includes(actual)) holds.push({ code: 'new-url', url: actual });
  if (url.startsWith('/') && isExposed(url)) holds.push({ code: 'url-in-workspace', url });
  return holds;
}

/** Tells which refs `rw init --only` allows. A glob may name the ref in full, or by its short name. */
export async function allowedRefs(trust: Trust | undefined): Promise<(ref: string) => boolean> {
  if (!trust?.only.length) return () => true;
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(trust.only, { bash: true, nonegate: true, noextglob: true });
  return (ref) => matches(ref) || (!shortRef(ref).startsWith('refs/') && matches(shortRef(ref)));
}
