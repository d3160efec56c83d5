// A settings file that names paths of this machine, or is one person's, must not be committed by the next `git add -A`.

import { relative } from 'node:path';
import { unique } from '../base/lists.js';
import { inspectingGit } from '../git/inspect.js';
import { findRepository, type Repository } from '../git/repository.js';
import { excludeFromGit } from '../install/exclude.js';
import { undoChanges } from '../install/undo.js';
import type { Draft } from './draft.js';
import type { GrantedFile } from './store.js';

/** It stays the same when a worktree is moved. */
const ownerFor = ({ path, worktree }: Pick<GrantedFile, 'path' | 'worktree'>): string =>
  `grant ${worktree ? worktree.gitDir + path.slice(worktree.top.length) : path}`;

async function placeOf({
  path,
  shares,
}: Draft): Promise<{ repository: Repository; name: string; isTracked: boolean } | undefined> {
  const repository = shares.some(({ grant }) => grant.staysOutOfGit) ? findRepository(path) : undefined;
  if (!repository || repository.commonDir !== shares[0]?.workplace.situation.commonDir) return undefined;
  const name = relative(repository.worktree, path);
  const { stdout } = await inspectingGit(repository)(['--literal-pathspecs', 'ls-files', '--', name]);
  return { repository, name, isTracked: stdout !== '' };
}

export async function gitRemarks(drafts: readonly Draft[]): Promise<string[]> {
  const places = (await Promise.all(drafts.map(placeOf))).flatMap((place) => place ?? []);
  const names = (isTracked: boolean): string =>
    unique(places.filter((place) => place.isTracked === isTracked).map(({ name }) => name)).join(', ');
  return [
    ...(names(false) ? [`Kept out of git, by .git/info/exclude: ${names(false)}`] : []),
    ...(names(true) ? [`Do not commit the change to ${names(true)}: it names paths of this machine.`] : []),
  ];
}

export async function keepOutOfGit(draft: Draft): Promise<void> {
  const place = await placeOf(draft);
  if (place && !place.isTracked) await excludeFromGit(place.repository, place.name, ownerFor(draft.record ?? draft));
}

export async function letIntoGit(record: GrantedFile): Promise<void> {
  await undoChanges((owner) => owner === ownerFor(record));
}
