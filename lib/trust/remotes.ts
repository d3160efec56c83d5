// Which of a repository's remotes a trust covers: one for pushes, and all for fetching.

import { EXIT, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { quoted, shortList } from '../base/text.js';
import { exists } from '../gate/look.js';
import type { GitConfig } from '../git/config.js';
import { pushUrls, remoteNames } from '../git/remotes.js';
import type { Repository } from '../git/repository.js';
import { urlToCopy } from '../git/target.js';
import { publicUrl } from '../git/url.js';
import type { Trust } from './store.js';

/** A word such as DISABLED in place of a push URL is how people shut a remote to pushes. Git takes it for a folder. */
export function usablePushUrls({ worktree }: Repository, config: GitConfig, remote: string): string[] {
  return pushUrls(config, remote)
    .filter((url) => /[/:]/.test(url) || exists(publicUrl(url, worktree)))
    .map((url) => publicUrl(url, worktree));
}

export function remoteUrls(repository: Repository, config: GitConfig): Trust['names'] {
  return remoteNames(config).flatMap((remote) =>
    unique([...usablePushUrls(repository, config, remote), urlToCopy(config, remote, repository.worktree)]).map(
      (url) => ({ url, remote }),
    ),
  );
}

export const pushRemoteOf = ({ names, pushUrls }: Trust): string | undefined =>
  names.find(({ url }) => pushUrls.includes(url))?.remote;

/** The one that was `typed`, or trusted before; else git's own default, `origin`, or the only one that takes pushes. */
export function choosePushRemote(
  repository: Repository,
  config: GitConfig,
  { typed, earlier }: { typed?: string; earlier?: string },
): string | undefined {
  const open = remoteNames(config).filter((remote) => usablePushUrls(repository, config, remote).length > 0);
  if (typed !== undefined && !open.includes(typed)) {
    const choice =
      open.length > 0
        ? `Choose from ${shortList(
            open.map((name) => quoted(name)),
            5,
          )}`
        : 'Add one first';
    throw new UserError(`"${typed}" is no remote that takes pushes. ${choice}.`, EXIT.usage);
  }
  // Where the earlier choice is gone, another remote does not take its place unasked.
  const candidates = earlier
    ? [earlier]
    : [config.get('remote.pushdefault'), 'origin', ...(open.length === 1 ? open : [])];
  return typed ?? candidates.find((name) => name !== undefined && open.includes(name));
}

/** A fork's parent goes by one of these names, and its commits are meant to reach the fork. */
const PARENTS = ['origin', 'upstream'];

/** The remotes that rw fetches from for the agent, and whose commits must not go on to another unasked. */
export function remotesKeptApart(trust: Trust | undefined): string[] {
  if (!trust || trust.allows.includes('other-remote')) return [];
  const own = [...PARENTS, pushRemoteOf(trust)];
  return unique(trust.names.map(({ remote }) => remote)).filter((remote) => !own.includes(remote));
}
