import { join } from 'node:path';
import { complaintOf } from '../../../git/command.js';
import { contains } from '../../../git/history.js';
import { isBranch, isFullRefName } from '../../../git/refs.js';
import { trackingOf } from '../../../git/remotes.js';
import type { Workspace } from '../../../trust/workspace.js';
import { firstLink, updateRefs } from '../../update-refs.js';
import type { PushEntry, Update } from '../entry.js';
import { upstreamSettings } from '../upstream.js';
import { liveRemote } from './transport.js';

async function moveTrackingRefs(
  workspace: Workspace,
  entry: PushEntry,
  updates: readonly Update[],
  remoteRefs: ReadonlyMap<string, string>,
): Promise<string | undefined> {
  const { view, refs, config } = workspace;
  const { trackingRefOf } = trackingOf(config, liveRemote(workspace, entry));
  const moves = new Map<string, string | null>();
  for (const { destination, oid } of updates) {
    const ref = trackingRefOf(destination);
    const current = refs.get(ref ?? '') ?? null;
    if (!ref || !isFullRefName(ref) || current === oid) continue;
    const isMovedPast = oid !== null && current !== null && remoteRefs.get(destination) !== oid;
    if (!isMovedPast || !(await contains(view, current, oid))) moves.set(ref, oid);
  }
  return updateRefs(workspace, moves, 'update by push');
}

async function setUpstreams(
  workspace: Workspace,
  entry: PushEntry,
  updates: readonly Update[],
): Promise<string | undefined> {
  const { view, config, repository, refs } = workspace;
  const settings = updates
    .filter(({ setUpstream, source }) => setUpstream && source !== null && isBranch(source) && refs.has(source))
    .flatMap((update) => upstreamSettings(config, liveRemote(workspace, entry) ?? entry.url, update));
  const link = settings.length > 0 ? firstLink(workspace, ['config']) : undefined;
  if (link) return `${link} is a link`;
  for (const setting of settings) {
    const file = join(repository.commonDir, 'config');
    const { ok, stderr } = await view(['config', '--file', file, '--replace-all', ...setting], { detached: true });
    if (!ok) return complaintOf(stderr);
  }
  return undefined;
}

/** Leaves the workspace as plain git would after pushing `updates`. Resolves to a note on each step that was skipped. */
export async function recordPush(
  workspace: Workspace,
  entry: PushEntry,
  updates: readonly Update[],
  remoteRefs: ReadonlyMap<string, string>,
): Promise<string[]> {
  const refsProblem = await moveTrackingRefs(workspace, entry, updates, remoteRefs);
  const upstreamProblem = await setUpstreams(workspace, entry, updates);
  return [
    ...(refsProblem ? [`the tracking ref was not updated: ${refsProblem}`] : []),
    ...(upstreamProblem ? [`the upstream was not set: ${upstreamProblem}`] : []),
  ];
}
