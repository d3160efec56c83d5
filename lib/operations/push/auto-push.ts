import { listRefs } from '../../git/command.js';
import type { GitConfig } from '../../git/config.js';
import { findPrePushHook, wouldRun } from '../../git/hook.js';
import { inspectingGit, readWorkspaceConfig } from '../../git/inspect.js';
import { shortRef } from '../../git/refs.js';
import { defaultPushRemote, pushUrls, remoteNames, trackingOf } from '../../git/remotes.js';
import type { Repository } from '../../git/repository.js';
import { publicUrl } from '../../git/url.js';
import { currentSessions } from '../../queue/sessions.js';
import { enqueue } from '../../queue/write.js';
import { findTrust } from '../../trust/repository.js';
import { pushKind } from './entry.js';

export interface AutoPush {
  config: GitConfig;
  remote: string;
  branch: string;
  setUpstream: boolean;
}

/** The checked-out branch goes to the branch of the same name. Undefined without trust, a branch or a remote. */
export async function planAutoPush(repository: Repository): Promise<AutoPush | undefined> {
  if (!findTrust(repository)) return undefined;
  const git = inspectingGit(repository);
  const [config, head] = await Promise.all([readWorkspaceConfig(repository), git(['symbolic-ref', '-q', 'HEAD'])]);
  const branch = head.stdout.trim();
  const remote = defaultPushRemote(config, shortRef(branch));
  const setUpstream = config.get(`branch.${shortRef(branch)}.merge`) === undefined;
  return head.ok && remoteNames(config).includes(remote) ? { config, remote, branch, setUpstream } : undefined;
}

/** Outside a sandbox the new commit takes the queue's way, so that it meets the same guards and runs no hook unasked. */
export async function queueAutoPush(
  repository: Repository,
  { config, remote, branch, setUpstream }: AutoPush,
): Promise<void> {
  const tracking = trackingOf(config, remote).trackingRefOf(branch) ?? branch;
  const refs = await listRefs(inspectingGit(repository), branch, tracking);
  const oid = refs.get(branch);
  if (!oid) return;
  const hookPending = wouldRun(await findPrePushHook(repository, config, inspectingGit(repository)));
  const base = (tracking !== branch && refs.get(tracking)) || null;
  const update = {
    source: branch,
    destination: branch,
    oid,
    base,
    force: false,
    lease: null,
    setUpstream,
    followed: false,
    onBranch: null,
  };
  for (const url of pushUrls(config, remote)) {
    enqueue(
      repository,
      pushKind,
      {
        kind: 'push',
        remote,
        url: publicUrl(url, repository.worktree),
        updates: [update],
        atomic: false,
        pushOptions: [],
        hookPending,
      },
      { sessions: currentSessions(repository.worktree) },
    );
  }
}
