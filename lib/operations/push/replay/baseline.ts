// What a push is measured against: the remote's commits, its default branch, and the team's policy on that.

import { commitsBeyond } from '../../../git/history.js';
import { isBranch, isTag } from '../../../git/refs.js';
import type { Target } from '../../../git/target.js';
import { readTeamPolicy } from '../../../trust/team-policy.js';
import type { Workspace } from '../../../workspace/open.js';
import { COMMITS_LIMIT, type Baseline } from '../content/look.js';
import { trackedFor } from './facts.js';
import type { Remote } from './remote.js';
import { liveRemote } from './transport.js';

const USUAL_DEFAULTS = ['refs/heads/main', 'refs/heads/master'];

export interface RemoteView extends Baseline {
  /** Empty where the remote names none. Undefined where rw has not asked, and has nothing to guess by. */
  defaultBranches: readonly string[] | undefined;
}

/** Where the remote names no default branch, a team's policy is on the usual one. */
const policyBranch = (refs: ReadonlyMap<string, string>, defaults: readonly string[] = []): string | undefined =>
  [...defaults, ...USUAL_DEFAULTS].find((name) => refs.has(name));

async function guessDefault(
  workspace: Workspace,
  target: Target,
  tracked: ReadonlyMap<string, string>,
): Promise<string[] | undefined> {
  const prefix = `refs/remotes/${liveRemote(workspace, target)}/`;
  const head =
    workspace.refs.has(`${prefix}HEAD`) &&
    (await workspace.view(['symbolic-ref', '-q', `${prefix}HEAD`])).stdout.trim();
  const guess = head ? head.replace(prefix, 'refs/heads/') : policyBranch(tracked);
  return guess ? [guess] : undefined;
}

/**
 * By the workspace, which a sandbox can forge. So this only predicts the verdict, for `rw status` and for the agent, and
 * sends nothing. `lastNamed` is the default branch as the remote gave it at an earlier replay.
 */
export async function predictedView(
  workspace: Workspace,
  target: Target,
  lastNamed: string[] | undefined,
): Promise<RemoteView> {
  const tracked = trackedFor(workspace, target);
  const defaultBranches = lastNamed ?? (await guessDefault(workspace, target, tracked));
  const policy = readTeamPolicy(workspace.view, tracked.get(policyBranch(tracked, defaultBranches) ?? ''));
  return { git: workspace.view, tips: [...tracked.values()], defaultBranches, policy };
}

/**
 * From the remote's own list of refs. Where others have pushed since the last fetch, only their commits show that ours from before
 * are on the remote. So the default branch is fetched, and the other branches if the tracking refs still claim more.
 */
export async function confirmedView(
  workspace: Workspace,
  remote: Remote,
  oids: readonly string[],
): Promise<RemoteView> {
  const { git, refs, defaultBranches } = remote;
  // A stranger can make a ref such as refs/pull/1/head, so what is only there is still looked at.
  const tips = [...refs].flatMap(([name, oid]) => (isBranch(name) || isTag(name) ? oid : []));
  const tracked = trackedFor(workspace, remote.target);
  const hasMoved = (name: string): boolean => refs.has(name) && refs.get(name) !== tracked.get(name);
  const main = policyBranch(refs, defaultBranches);
  if (main && hasMoved(main)) await remote.borrow([main]);
  const policy = readTeamPolicy(git, refs.get(main ?? ''));
  const moved = [...tracked.keys()].filter((name) => name !== main && hasMoved(name));
  if (moved.length > 0) {
    const count = async (known: string[]): Promise<number> =>
      (await commitsBeyond(git, oids, known, COMMITS_LIMIT + 1)).size;
    if ((await count(tips)) > (await count([...tips, ...tracked.values()]))) await remote.borrow(moved);
  }
  return { git, tips, defaultBranches, policy };
}
