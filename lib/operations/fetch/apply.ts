// What `rw fetch` does inside a sandbox: from rw's copy into the repository.

import { join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { findLink } from '../../gate/look.js';
import { append } from '../../gate/write.js';
import { complaintOf } from '../../git/command.js';
import { isTrue } from '../../git/config.js';
import { contains } from '../../git/history.js';
import { isBranch, isTag, shortRef } from '../../git/refs.js';
import { trackingOf } from '../../git/remotes.js';
import type { Workspace } from '../../trust/workspace.js';
import { updateRefs } from '../update-refs.js';
import { folderOf, type Copy } from './store.js';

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
async function copyObjects({ repository, refs, view }: Workspace, remote: string, tips: string[]): Promise<void> {
  const packs = join(repository.commonDir, 'objects/pack');
  const link = findLink(repository.commonDir, packs);
  if (link) throw new UserError(`${link} is a link. Replace it with a plain folder.`);
  const input = `${[...tips, '--not', ...unique(refs.values())].join('\n')}\n`;
  const options = ['--revs', '--quiet', '--non-empty', '--delta-base-offset', '--missing=allow-promisor'];
  const { ok, stderr } = await view(['pack-objects', ...options, join(packs, 'pack')], { input, timeoutMs: 0 });
  if (!ok) {
    throw new UserError(
      `the copy of ${remote} could not be read into the repository: ${complaintOf(stderr)}. A git fetch, even a blocked one, asks for a fresh copy.`,
    );
  }
}

/** Resolves to the refs that it has moved, and those that it could not. */
export async function applyCopy(workspace: Workspace, remote: string, copy: Copy): Promise<Move[]> {
  if (copy.objects)
    append(join(workspace.viewDir, 'objects/info/alternates'), `${join(folderOf(copy), copy.objects)}\n`);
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
