import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withScratch } from '../../../gate/scratch.js';
import { createBare, setRefs } from '../../../git/bare.js';
import { complaintOf } from '../../../git/command.js';
import { parsePushRows, type PushRow } from '../../../git/porcelain.js';
import { shortRef } from '../../../git/refs.js';
import { defaultFetchRemote } from '../../../git/remotes.js';
import type { PushContext } from './context.js';

const STAND_IN = 'rw-rehearsal';

/** Asks git what these options, which must make it a dry run, and these refspecs would push. Gives git's objection if it refuses them. */
export type Rehearse = (options: readonly string[], refspecs: readonly string[]) => Promise<PushRow[] | string>;

/**
 * `-c` adds a second `branch.NAME.merge` to one that is there, and git then refuses to choose. So where `push.default`
 * would go by the upstream that a queued push will set, a refspec says the same.
 */
function queuedUpstreamRefspec({ config, branch, target, queuedUpstreams }: PushContext): string[] {
  const upstream = queuedUpstreams.find(({ source, remote }) => source === branch && remote === target);
  if (!upstream || config.all(`remote.${target}.push`).length > 0) return [];
  const mode = config.get('push.default') ?? 'simple';
  const isFollowed =
    /^(upstream|tracking)$/.test(mode) || (mode === 'simple' && upstream.source === upstream.destination);
  return isFollowed ? [`push=${upstream.source}:${upstream.destination}`] : [];
}

/**
 * A remote of another name takes the real one's refspecs and its place as the branch's upstream. Redirecting the real
 * one does not work: a second `pushurl` adds to the first, and the user's `pushInsteadOf` beats an `insteadOf`.
 */
function standInSettings(push: PushContext, folder: string): string[] {
  const { config, branch, target } = push;
  const name = branch && shortRef(branch);
  const copied = ['push', 'fetch'].flatMap((key) =>
    config.all(`remote.${target}.${key}`).map((value) => `${key}=${value}`),
  );
  return [
    ...[`url=${folder}`, `pushurl=${folder}`, ...copied, ...queuedUpstreamRefspec(push)].map(
      (setting) => `remote.${STAND_IN}.${setting}`,
    ),
    ...(name && defaultFetchRemote(config, name) === target ? [`branch.${name}.remote=${STAND_IN}`] : []),
    'push.pushOption=',
    'push.negotiate=false',
  ].flatMap((setting) => ['-c', setting]);
}

/** Lets `work` make dry runs against a scratch repository that holds `seed`, the refs that the remote is thought to have. */
export function withRehearsal<T>(
  push: PushContext,
  seed: ReadonlyMap<string, string>,
  work: (rehearse: Rehearse) => Promise<T>,
): Promise<T> {
  const { git, repository } = push;
  return withScratch(
    (folder) => {
      createBare(folder, { like: push, borrow: [join(repository.commonDir, 'objects')] });
      setRefs(folder, [...seed]);
      // Naming the stand-in through a group shows whether this git pushes to groups at all.
      const group = push.isInGroup ? ['-c', `remotes.${STAND_IN}-group=${STAND_IN}`] : [];
      const command = [...standInSettings(push, folder), ...group, 'push'];
      const target = push.isInGroup ? `${STAND_IN}-group` : STAND_IN;
      return work(async (options, refspecs) => {
        const env = { GIT_ALLOW_PROTOCOL: 'file' };
        const { ok, stdout, stderr } = await git([...command, ...options, '--', target, ...refspecs], { env });
        if (stdout.startsWith(`To ${folder}\n`) || stdout.includes(`\nTo ${folder}\n`)) return parsePushRows(stdout);
        return ok ? [] : complaintOf(stderr);
      });
    },
    [tmpdir(), '/tmp', repository.commonDir, repository.worktree],
  );
}
