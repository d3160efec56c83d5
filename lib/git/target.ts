import type { GitConfig } from './config.js';
import { fetchUrl, isFetchedFrom, pushUrls } from './remotes.js';
import { parseGitUrl, publicUrl } from './url.js';

/** Where rw contacts a remote. `url` has no credentials, and `remote` is null where a URL was typed. */
export interface Target {
  remote: string | null;
  url: string;
}

/** Undefined for a local path. */
export function hostOfUrl(url: string): string | undefined {
  const parsed = parseGitUrl(url);
  return parsed?.protocol === 'file' ? undefined : parsed?.host;
}

/** Trust covers push URLs. So one that names the same repository on the same host stands in for the fetch URL. */
export function urlToCopy(config: GitConfig, remote: string, worktree: string): string {
  const own = publicUrl(fetchUrl(config, remote), worktree);
  const pushed = pushUrls(config, remote).map((url) => publicUrl(url, worktree));
  const host = hostOfUrl(own);
  const isSame = (url: string): boolean =>
    host !== undefined && hostOfUrl(url) === host && isFetchedFrom(config, remote, url);
  return pushed.includes(own) ? own : (pushed.find(isSame) ?? own);
}
