import { basename, join, relative } from 'node:path';
import { errorCode, errorMessage } from '../base/errors.js';
import { readPlainFile } from '../base/files.js';
import { sha256 } from '../base/hash.js';
import { inspectingGit } from '../git/inspect.js';
import type { Repository } from '../git/repository.js';
import { parseVersioned } from '../user/stored.js';
import { Entry, ENTRY_SIZE_LIMIT, type Item } from './entry.js';
import { isBehindLink, jsonFiles, readablePlaces, type Place } from './places.js';

/** A file in the queue that is not used, and is kept. */
export interface Problem {
  file: string;
  reason: string;
  /** False where deleting it would go through a link, or change a tracked file. */
  droppable: boolean;
}

export interface Queue {
  items: Item[];
  problems: Problem[];
}

export function readItem(file: string): Item {
  const bytes = readPlainFile(file, ENTRY_SIZE_LIMIT);
  const entry = parseVersioned(Entry, bytes.toString());
  if (basename(file) !== `${entry.id}.json`) throw new Error('its name is not its id');
  return { entry, file, digest: sha256(bytes) };
}

/** A committed entry came with a clone or a pull, from someone else. If git cannot tell, all count as committed. */
async function trackedTest({ worktree }: Place): Promise<(file: string) => boolean> {
  if (!worktree) return () => false;
  const { ok, stdout } = await inspectingGit(worktree)(['ls-files', '-z', '--', ':(icase).rw']);
  const tracked = new Set(stdout.toLowerCase().split('\0'));
  return (file) => !ok || tracked.has('.rw') || tracked.has(relative(worktree.worktree, file).toLowerCase());
}

/** Everything queued in the repository and its linked worktrees, oldest first. */
export async function readQueue(repository: Repository): Promise<Queue> {
  const items: Item[] = [];
  const problems: Problem[] = [];
  for (const place of readablePlaces(repository)) {
    const files = jsonFiles(place, 'queue');
    if (files.length === 0) continue;
    if (isBehindLink(place, 'queue')) {
      problems.push({ file: join(place.folder, 'queue'), reason: 'it lies behind a link', droppable: false });
      continue;
    }
    const isTracked = await trackedTest(place);
    for (const file of files) {
      try {
        if (isTracked(file)) problems.push({ file, reason: 'it is tracked by git', droppable: false });
        else items.push(readItem(file));
      } catch (error) {
        // Another flush may have delivered it since the folder was listed.
        if (errorCode(error) !== 'ENOENT') problems.push({ file, reason: errorMessage(error), droppable: true });
      }
    }
  }
  items.sort((a, b) => Date.parse(a.entry.createdAt) - Date.parse(b.entry.createdAt));
  return { items, problems };
}
