import { linesOf } from '../base/text.js';
import { mustSucceed, type Git } from '../git/command.js';
import type { GitConfig } from '../git/config.js';
import type { PushArgs } from '../git/push-args.js';
import { shortRef } from '../git/refs.js';
import { defaultPushRemote, pushUrls, remoteNames } from '../git/remotes.js';
import type { Repository } from '../git/repository.js';
import { publicUrl } from '../git/url.js';

export interface LocalRef {
  oid: string;
  /** What an annotated tag points at; otherwise the same as `oid`. */
  peeled: string;
}

interface PushCall {
  git: Git;
  config: GitConfig;
  repository: Repository;
  args: PushArgs;
}

/** A `git push` command, with everything about the repository that decides what it means. */
export interface PushContext extends PushCall {
  refs: Map<string, LocalRef>;
  /** The checked-out branch's full name. */
  branch: string | undefined;
  /** As git would name it to a hook: a remote's name, or a URL. */
  target: string;
  remote: string | null;
  /** `actual` may hold a credential. */
  urls: { actual: string; shown: string }[];
}

export async function openPush(call: PushCall): Promise<PushContext> {
  const { git, config, repository, args } = call;
  const format = '--format=%(refname)\t%(objectname)\t%(*objectname)\t%(HEAD)\t%(symref)';
  const refs = new Map<string, LocalRef>();
  let branch: string | undefined;
  for (const line of linesOf(await mustSucceed(git(['for-each-ref', format])))) {
    const [name = '', oid = '', peeled, head, symbolic] = line.split('\t');
    if (!symbolic) refs.set(name, { oid, peeled: peeled || oid });
    if (head === '*') branch = name;
  }
  const target = args.target ?? defaultPushRemote(config, branch && shortRef(branch));
  const urls = pushUrls(config, target).map((actual) => ({ actual, shown: publicUrl(actual, repository.worktree) }));
  return { ...call, refs, branch, target, urls, remote: remoteNames(config).includes(target) ? target : null };
}
