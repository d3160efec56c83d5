import { isExposed } from '../gate/exposed.js';
import { realPath } from '../gate/look.js';
import type { Hold } from '../reasons/holds.js';
import type { Trust } from './store.js';

export function urlHolds(url: string, trust: Trust | undefined): Hold[] {
  const holds: Hold[] = [];
  const actual = url.startsWith('/') ? realPath(url) : url;
  if (trust && !trust.urls.includes(actual)) holds.push({ code: 'new-url', url: actual });
  if (url.startsWith('/') && isExposed(url)) holds.push({ code: 'url-in-workspace', url });
  return holds;
}

/** For a URL that `urlHolds` knows. */
export function pushUrlHolds(url: string, trust: Trust | undefined): Hold[] {
  if (!trust?.urls.includes(url) || trust.pushUrls.includes(url)) return [];
  if (trust.pushUrls.length === 0) return [{ code: 'no-push-remote' }];
  return [{ code: 'fetch-only', remote: trust.names.find((one) => one.url === url)?.remote ?? url }];
}
