import { join } from 'node:path';
import { errorMessage } from '../../../base/errors.js';
import { changePinned } from '../../../gate/git-files.js';
import { MIB, readPlainFile } from '../../../gate/read.js';
import { writeQuickly } from '../../../gate/write.js';
import { complaintOf } from '../../../git/command.js';
import { contains } from '../../../git/history.js';
import { isBranch, isFullRefName } from '../../../git/refs.js';
import { trackingOf } from '../../../git/remotes.js';
import type { Workspace } from '../../../workspace/open.js';
import { firstLink, updateRefs } from '../../../workspace/update-refs.js';
import type { PushEntry, Update } from '../entry.js';
import { upstreamSettings } from '../upstream.js';
import { liveRemote } from './transport.js';

const CONFIG_LIMIT = 16 * MIB;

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
  const { view, config, repository, refs, scratch } = workspace;
  const settings = updates
    .filter(({ setUpstream, source }) => setUpstream && source !== null && isBranch(source) && refs.has(source))
    .flatMap((update) => upstreamSettings(config, liveRemote(workspace, entry) ?? entry.url, update));
  if (settings.length === 0) return undefined;
  const link = firstLink(workspace, ['config']);
  if (link) return `${link} is a link`;
  // Git would follow a link that appears meanwhile, so it edits a copy.
  const [file, copy] = [join(repository.commonDir, 'config'), join(scratch, 'config')];
  const before = readPlainFile(file, CONFIG_LIMIT);
  writeQuickly(copy, before);
  for (const setting of settings) {
    const { ok, stderr } = await view(['config', '--file', copy, '--replace-all', ...setting]);
    if (!ok) return complaintOf(stderr);
  }
  changePinned(file, (text) => {
    if (text !== before.toString('latin1')) throw new Error(`${file} changed meanwhile`);
    return readPlainFile(copy, CONFIG_LIMIT).toString('latin1');
  });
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
  const upstreamProblem = await setUpstreams(workspace, entry, updates).catch(errorMessage);
  return [
    ...(refsProblem ? [`the tracking ref was not updated: ${refsProblem}`] : []),
    ...(upstreamProblem ? [`the upstream was not set: ${upstreamProblem}`] : []),
  ];
}
