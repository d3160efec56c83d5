import { unique } from '../../../base/lists.js';
import { linesOf } from '../../../base/text.js';
import { commitsBeyond, notContained, type Parents } from '../../../git/history.js';
import { remoteNames } from '../../../git/remotes.js';
import type { Target } from '../../../git/target.js';
import type { Workspace } from '../../../workspace/open.js';
import type { ReplayContext } from '../../types.js';
import type { PushEntry, Update } from '../entry.js';
import { branchesOf, TagReach, tagsOf } from '../plan/tags.js';
import type { QueueFacts } from '../plan/types.js';
import { checkHistory } from './history.js';
import { liveRemote, pushesTo } from './transport.js';

/** The tracking refs that speak for a remote, by the name of its own ref. For a URL of no remote, any will have to do. */
export function trackedFor(workspace: Workspace, { remote, url }: Target): Map<string, string> {
  const { config, refs } = workspace;
  const name =
    liveRemote(workspace, { remote, url }) ?? remoteNames(config).find((one) => pushesTo(workspace, one, url));
  const prefix = name === undefined ? 'refs/remotes/' : `refs/remotes/${name}/`;
  const tracked = [...refs].filter(([ref]) => ref.startsWith(prefix));
  return new Map(tracked.map(([ref, oid]) => [ref.replace(prefix, 'refs/heads/'), oid]));
}

/** For each URL, every queued commit that its tracking refs lack. Only a queue with tags needs them. */
async function readUnpushed(workspace: Workspace, entries: readonly PushEntry[]): Promise<Map<string, Parents>> {
  const unpushed = new Map<string, Parents>();
  if (!entries.some((entry) => tagsOf(entry).length > 0)) return unpushed;
  const tips = unique(entries.flatMap(({ updates }) => updates.flatMap(({ oid }) => oid ?? [])));
  const withBranches = entries.filter((entry) => branchesOf(entry).length > 0);
  for (const [url, entry] of new Map(withBranches.map((one) => [one.url, one])))
    unpushed.set(url, await commitsBeyond(workspace.view, tips, [...trackedFor(workspace, entry).values()]));
  return unpushed;
}

/** What the plan must know of the repository. */
export async function gatherFacts({
  workspace,
  own,
  dropped,
  hasFailed,
}: ReplayContext<PushEntry>): Promise<QueueFacts> {
  const entries = [...own, ...dropped];
  const [{ notIn, whyTakenBack, commitOf }, unpushed] = await Promise.all([
    checkHistory(
      workspace,
      entries.flatMap(({ updates }) => updates),
    ),
    readUnpushed(workspace, entries),
  ]);
  async function onceHeld({ source }: Update, commit: string): Promise<boolean> {
    const tips = source ? linesOf((await workspace.view(['rev-list', '--walk-reflogs', source, '--'])).stdout) : [];
    return (await notContained(workspace.view, [commit], tips)).size === 0;
  }
  return { notIn, whyTakenBack, onceHeld, hasFailed, dropped, tags: new TagReach(unpushed, commitOf) };
}
