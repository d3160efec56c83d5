import { join } from 'node:path';
import { findLink, listFolder } from '../../../gate/look.js';
import { complaintOf } from '../../../git/command.js';
import { contains } from '../../../git/history.js';
import { isBranch, isFullRefName, shortRef } from '../../../git/refs.js';
import { trackingOf } from '../../../git/remotes.js';
import { usesReftable, type Workspace } from '../../../trust/workspace.js';
import type { PushEntry, Update } from '../entry.js';
import { liveRemote } from './transport.js';

function firstLink({ repository: { commonDir } }: Workspace, names: readonly string[]): string | undefined {
  return names.map((name) => findLink(commonDir, join(commonDir, name))).find(Boolean);
}

function filesBehind({ config, repository }: Workspace, refs: readonly string[]): string[] {
  if (!usesReftable(config)) return ['packed-refs', ...refs.flatMap((ref) => [ref, `logs/${ref}`])];
  return ['reftable', ...listFolder(join(repository.commonDir, 'reftable')).map((name) => `reftable/${name}`)];
}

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
  if (moves.size === 0) return undefined;
  const link = firstLink(workspace, filesBehind(workspace, [...moves.keys()]));
  if (link) return `${link} is a link`;
  const input = [...moves].map(([ref, oid]) => (oid === null ? `delete ${ref}\n` : `update ${ref} ${oid}\n`)).join('');
  // Detached, so that a kill of rw cannot leave git's lock file behind.
  const { ok, stderr } = await view(['update-ref', '--no-deref', '-m', 'update by push', '--stdin'], {
    input,
    detached: true,
  });
  if (!ok) return complaintOf(stderr);
  for (const [ref, oid] of moves) {
    if (oid === null) refs.delete(ref);
    else refs.set(ref, oid);
  }
  return undefined;
}

async function setUpstreams(
  workspace: Workspace,
  entry: PushEntry,
  updates: readonly Update[],
): Promise<string | undefined> {
  const { view, config, repository, refs } = workspace;
  const rebases = /^(always|remote)$/.test(config.get('branch.autosetuprebase') ?? '');
  const settings = updates.flatMap(({ setUpstream, source, destination }) => {
    if (!setUpstream || source === null || !isBranch(source) || !refs.has(source)) return [];
    const values = {
      remote: liveRemote(workspace, entry) ?? entry.url,
      merge: destination,
      ...(rebases && { rebase: 'true' }),
    };
    return Object.entries(values).map(([name, value]) => [`branch.${shortRef(source)}.${name}`, value]);
  });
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
