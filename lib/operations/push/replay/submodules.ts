// A commit that points at a submodule's commit which no remote has breaks every recursive clone.

import { join } from 'node:path';
import { groupBy, unique } from '../../../base/lists.js';
import { linesOf } from '../../../base/text.js';
import { lstat } from '../../../gate/look.js';
import { inspectingGit } from '../../../git/inspect.js';
import { allWorktrees } from '../../../git/repository.js';
import { submodulesOf, type Submodule } from '../../../git/submodules.js';
import { readQueue } from '../../../queue/read.js';
import type { Workspace } from '../../../workspace/open.js';
import type { Dependency } from '../../types.js';
import { pushKind, type PushEntry } from '../entry.js';

/** The commits that the push's new commits point at, by the submodule's path. */
async function commitsNeeded(
  { view, refs }: Workspace,
  { updates }: PushEntry,
  paths: readonly string[],
): Promise<Map<string, string[]>> {
  const tips = updates.flatMap(({ oid }) => oid ?? []);
  if (tips.length === 0 || paths.length === 0) return new Map();
  const pushed = [...refs].flatMap(([ref, oid]) => (ref.startsWith('refs/remotes/') ? `^${oid}` : []));
  const changes = ['--format=', '--raw', '--no-abbrev', '--no-renames', '--root', '--full-history', '-c'];
  const plain = ['--no-show-signature', '--ignore-submodules=none', '--ignore-missing', '--stdin'];
  const input = `${[...tips, ...unique(pushed)].join('\n')}\n`;
  const log = ['--literal-pathspecs', '-c', 'core.quotePath=false', 'log', ...changes, ...plain];
  const { stdout } = await view([...log, '--', ...paths], { input });
  // Each line has the modes, then the ids, with the result's last in both.
  const rows = [...stdout.matchAll(/ 160000 (?:\w{40,} )+?(\w{40,}) [A-Z]+\t(.*)/g)];
  const byPath = groupBy(rows, ([, , path = '']) => [path]);
  return new Map([...byPath].map(([path, own]) => [path, unique(own.map(([, commit = '']) => commit))]));
}

async function dependencyOn({ path, repository }: Submodule, needed: string[]): Promise<Dependency | undefined> {
  const git = inspectingGit(repository);
  const commitsOf = async (tips: readonly string[]): Promise<Set<string>> => {
    const input = `${tips.join('\n')}\n`;
    const { stdout } = await git(['rev-list', '--ignore-missing', '--stdin', '--not', '--remotes'], { input });
    return new Set(linesOf(stdout));
  };
  const unpushed = await commitsOf(needed);
  const commit = needed.find((one) => unpushed.has(one));
  if (commit === undefined) return undefined;
  for (const entry of (await readQueue(repository, [pushKind])).entries.toReversed()) {
    if ((await commitsOf(entry.updates.flatMap(({ oid }) => oid ?? []))).has(commit))
      return { hold: { code: 'submodule-queued', commit, path, id: entry.id }, entry };
  }
  // A shallow clone's tracking refs do not show what its remote has.
  return lstat(join(repository.commonDir, 'shallow'))
    ? undefined
    : { hold: { code: 'submodule-unpushed', commit, path } };
}

/** For each push that would go out ahead of a submodule's commit: what it needs. */
export async function findSubmoduleDependencies(
  workspace: Workspace,
  entries: readonly PushEntry[],
): Promise<Map<PushEntry, Dependency>> {
  const found = new Map<PushEntry, Dependency>();
  const { repository } = workspace;
  const submodules = new Map(allWorktrees(repository).map((one) => [one.worktree, submodulesOf(one)]));
  for (const entry of entries) {
    const own = submodules.get(entry.worktree) ?? submodules.get(repository.worktree) ?? [];
    const needed = await commitsNeeded(
      workspace,
      entry,
      own.map(({ path }) => path),
    );
    for (const submodule of own) {
      const commits = needed.get(submodule.path);
      const dependency = commits && !found.has(entry) && (await dependencyOn(submodule, commits));
      if (dependency) found.set(entry, dependency);
    }
  }
  return found;
}
