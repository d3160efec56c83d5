import { unique } from '../base/lists.js';
import type { GitConfig } from './config.js';

function rewrite(config: GitConfig, url: string, rule: 'insteadof' | 'pushinsteadof'): string | undefined {
  const [longest] = config
    .named('url', rule)
    .filter(([, prefix]) => url.startsWith(prefix))
    .sort((a, b) => b[1].length - a[1].length);
  return longest && longest[0] + url.slice(longest[1].length);
}

export function remoteNames(config: GitConfig): string[] {
  return unique([...config.named('remote', 'url'), ...config.named('remote', 'pushurl')].map(([name]) => name));
}

/** Where `git fetch <remote>` goes. */
export function fetchUrl(config: GitConfig, remote: string): string {
  const [url = remote] = config.list(`remote.${remote}.url`);
  return rewrite(config, url, 'insteadof') ?? url;
}

/** Where `git push <target>` goes. As in git, a target that names no remote is itself a URL. */
export function pushUrls(config: GitConfig, target: string): string[] {
  const plain = (url: string): string => rewrite(config, url, 'insteadof') ?? url;
  const explicit = config.list(`remote.${target}.pushurl`);
  if (explicit.length > 0) return explicit.map(plain);
  const configured = config.list(`remote.${target}.url`);
  const urls = configured.length > 0 ? configured : [target];
  const redirected = urls.flatMap((url) => rewrite(config, url, 'pushinsteadof') ?? []);
  return redirected.length > 0 ? redirected : urls.map(plain);
}

/**
 * Whether a remote's tracking refs speak for this push URL. A pushurl is often the same repository by another protocol,
 * so the last two parts of the path decide; a fork or a mirror may never have had the branch.
 */
export function isFetchedFrom(config: GitConfig, remote: string, pushUrl: string): boolean {
  const tail = (url: string): string =>
    url
      .replace(/^\w+:\/\/[^/]*|^[^/]*:/, '')
      .replace(/\/?(\.git)?\/?$/, '')
      .split('/')
      .filter(Boolean)
      .slice(-2)
      .join('/');
  const fetched = config.list(`remote.${remote}.url`).length > 0 ? fetchUrl(config, remote) : pushUrl;
  return (
    tail(fetched) === tail(pushUrl) ||
    (pushUrls(config, remote).length === 1 && pushUrls(config, remote)[0] === fetched)
  );
}

/** The remote that a bare `git fetch` uses on this branch (a short name). */
export function defaultFetchRemote(config: GitConfig, branch: string | undefined): string {
  const [only, ...others] = remoteNames(config);
  return config.get(`branch.${branch}.remote`) ?? (only !== undefined && others.length === 0 ? only : 'origin');
}

/** The remote that a bare `git push` uses on this branch (a short name). */
export function defaultPushRemote(config: GitConfig, branch: string | undefined): string {
  return (
    config.get(`branch.${branch}.pushremote`) ?? config.get('remote.pushdefault') ?? defaultFetchRemote(config, branch)
  );
}

function mapName(name: string, from: string, to: string): string | undefined {
  const [before = '', after] = from.split('*');
  if (after === undefined) return name === from ? to : undefined;
  if (name.length < from.length || !name.startsWith(before) || !name.endsWith(after)) return undefined;
  return to.replace('*', () => name.slice(before.length, name.length - after.length));
}

export interface Tracking {
  trackingRefOf(remoteRef: string): string | undefined;
  remoteRefOf(trackingRef: string): string | undefined;
}

/** A remote's fetch refspecs, both ways. Only `refs/remotes/` counts: a replay must never move a local branch. */
export function trackingOf(config: GitConfig, remote: string | null): Tracking {
  const specs = (remote === null ? [] : config.all(`remote.${remote}.fetch`))
    .map((spec) => spec.replace(/^\+/, '').split(':') as [string, string?])
    .filter((spec): spec is [string, string] => spec[1]?.startsWith('refs/remotes/') ?? false);
  return {
    trackingRefOf: (name) => specs.map(([source, tracking]) => mapName(name, source, tracking)).find(Boolean),
    remoteRefOf: (name) => specs.map(([source, tracking]) => mapName(name, tracking, source)).find(Boolean),
  };
}
