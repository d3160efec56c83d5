// What `rw fetch` does inside a sandbox: from rw's copy into the repository.

import { join } from 'node:path';
import { UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { findLink, listFolder } from '../gate/look.js';
import { append, copyOut, makeFolder, makeUniqueFolder } from '../gate/write.js';
import { createBare } from '../git/bare.js';
import { complaintOf } from '../git/command.js';
import { isTrue } from '../git/config.js';
import { contains } from '../git/history.js';
import { inertGit } from '../git/inspect.js';
import { isBranch, isTag, shortRef } from '../git/refs.js';
import { trackingOf } from '../git/remotes.js';
import { linkObjects, type Workspace } from '../workspace/open.js';
import { updateRefs } from '../workspace/update-refs.js';
import type { Copy } from './store.js';

export interface Move {
  ref: string;
  from: string | null;
  to: string | null;
  /** The ref that is in the way, as `origin/a` is of `origin/a/b`. Git passes over such a branch too. */
  obstacle?: string;
}

/** A tracking ref that a push or a fetch has changed since the copy was made only ever moves forward. */
async function findMoves({ config, refs, view }: Workspace, remote: string, copy: Copy): Promise<Move[]> {
  const { trackingRefOf, remoteRefOf } = trackingOf(config, remote);
  const takesTags = config.get(`remote.${remote}.tagopt`) !== '--no-tags';
  const moves = new Map<string, Move>();
  for (const [name, to] of Object.entries(copy.refs)) {
    if (isTag(name) && takesTags && !refs.has(name)) moves.set(name, { ref: name, from: null, to });
    const ref = trackingRefOf(name) ?? (isBranch(name) ? `refs/remotes/${remote}/${shortRef(name)}` : undefined);
    const from = refs.get(ref ?? '') ?? null;
    if (!ref || from === to) continue;
    if (from === (copy.tracked[ref] ?? null) || (from !== null && (await contains(view, to, from))))
      moves.set(ref, { ref, from, to });
  }
  if (isTrue(config.get(`remote.${remote}.prune`) ?? config.get('fetch.prune'))) {
    for (const [ref, from] of Object.entries(copy.tracked)) {
      const name = ref.endsWith('/HEAD') ? undefined : remoteRefOf(ref);
      if (name && !(name in copy.refs) && refs.get(ref) === from) moves.set(ref, { ref, from, to: null });
    }
  }
  return [...moves.values()];
}

const foldersOf = (ref: string): string[] => [...ref.matchAll(/\//g)].map(({ index }) => ref.slice(0, index));

function withObstacles(moves: readonly Move[], existing: Iterable<string>): Move[] {
  const kept = new Set(existing);
  for (const { ref, to } of moves) if (to === null) kept.delete(ref);
  const below = new Map([...kept].flatMap((ref) => foldersOf(ref).map((folder) => [folder, ref])));
  return moves.map((move) => ({
    ...move,
    obstacle: below.get(move.ref) ?? foldersOf(move.ref).find((folder) => kept.has(folder)),
  }));
}

/** Git fails here if anything that the tips need is missing, so no ref ever points at half a history. */
async function copyObjects(workspace: Workspace, remote: string, tips: string[]): Promise<void> {
  const { repository, refs, scratch, viewDir } = workspace;
  const packs = join(repository.commonDir, 'objects/pack');
  const link = findLink(repository.commonDir, packs);
  if (link) throw new UserError(`${link} is a link. Replace it with a plain folder.`);
  const input = `${[...tips, '--not', ...unique(refs.values())].join('\n')}\n`;
  const options = ['--revs', '--quiet', '--non-empty', '--delta-base-offset', '--missing=allow-promisor'];
  // git writes by path, which a link could redirect. So it packs in rw's own repository.
  const own = makeUniqueFolder(join(scratch, 'pack-'));
  createBare(own, { like: workspace, borrow: [join(viewDir, 'objects')] });
  const made = join(own, 'objects/pack');
  makeFolder(made);
  const git = inertGit(scratch, { GIT_DIR: own });
  const { ok, stderr } = await git(['pack-objects', ...options, join(made, 'pack')], { input, timeoutMs: 0 });
  if (!ok) {
    throw new UserError(
      `the copy of ${remote} could not be read into the repository: ${complaintOf(stderr)}. A git fetch, even a blocked one, asks for a fresh copy.`,
    );
  }
  // The index comes last, as git finds a pack by it.
  for (const name of listFolder(made).sort().reverse()) copyOut(join(made, name), join(packs, name));
}

/** A link or a list of alternates among them could bring in another repository's commits. */
function borrowObjects({ scratch, viewDir }: Workspace, { folder, objects }: Copy): void {
  if (!objects) return;
  const own = makeUniqueFolder(join(scratch, 'copy-'));
  makeFolder(join(own, 'objects'));
  const link = findLink(folder, join(folder, objects)) ?? linkObjects(join(folder, objects), own);
  if (link) throw new UserError(`${link} is a link. A git fetch, even a blocked one, asks for a fresh copy.`);
  append(join(viewDir, 'objects/info/alternates'), `${join(own, 'objects')}\n`);
}

/** Resolves to the refs that it has moved, and those that it could not. */
export async function applyCopy(workspace: Workspace, remote: string, copy: Copy): Promise<Move[]> {
  borrowObjects(workspace, copy);
  const all = withObstacles(await findMoves(workspace, remote, copy), workspace.refs.keys());
  const moves = all.filter(({ obstacle }) => !obstacle);
  const tips = moves.flatMap(({ to }) => to ?? []);
  if (tips.length > 0) await copyObjects(workspace, remote, tips);
  // Deletions go first and apart: git takes no `a/b` in the transaction that deletes `a`.
  for (const some of [moves.filter(({ to }) => to === null), moves.filter(({ to }) => to !== null)]) {
    const problem = await updateRefs(workspace, new Map(some.map(({ ref, to }) => [ref, to])), 'rw fetch');
    if (problem) throw new UserError(`the remote-tracking branches of ${remote} were not updated: ${problem}.`);
  }
  return all;
}
