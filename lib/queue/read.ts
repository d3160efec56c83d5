import { basename, join, relative } from 'node:path';
import * as v from 'valibot';
import { attempt, errorCode, errorMessage } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { readPlainFile } from '../gate/read.js';
import { inspectingGit } from '../git/inspect.js';
import type { Repository } from '../git/repository.js';
import { parseVersioned, validate } from '../user/stored.js';
import { described, ENTRY_SIZE_LIMIT, type Entry, type Kind } from './entry.js';
import { forgetCopy, keepCopy } from './kept.js';
import { isBehindLink, jsonFiles, queueFiles, readablePlaces, survivors, type QueuePlace } from './places.js';

/** A file in the queue that is not used, and is kept. */
export interface Problem {
  file: string;
  reason: string;
  /** False where deleting it would go through a link, or change a tracked file. */
  droppable: boolean;
}

export interface Queue<E extends Entry = Entry> {
  entries: E[];
  problems: Problem[];
}

const AnyKind = v.looseObject({ kind: v.string() });

export const byPlace = (a: Entry, b: Entry): number => Date.parse(a.createdAt) - Date.parse(b.createdAt);

export const readEntryBytes = (file: string): Buffer => readPlainFile(file, ENTRY_SIZE_LIMIT);

export function readEntry<E extends Entry>(repository: Repository, file: string, kinds: readonly Kind<E>[]): E {
  const bytes = readEntryBytes(file);
  const fields = parseVersioned(AnyKind, new TextDecoder().decode(bytes));
  const kind = kinds.find(({ name }) => name === fields.kind);
  if (!kind) throw new Error('its field "kind" is not valid');
  const stored = validate(kind.schema, fields) as E;
  if (basename(file) !== `${stored.id}.json`) throw new Error('its name is not its id');
  return { ...stored, file, digest: sha256(bytes), ...described(kind, stored, repository) };
}

/** A committed entry came with a clone or a pull, from someone else. If git cannot tell, all count as committed. */
async function trackedTest({ worktree }: QueuePlace): Promise<(file: string) => boolean> {
  if (!worktree) return () => false;
  const { ok, stdout } = await inspectingGit(worktree)(['ls-files', '-z', '--', ':(icase).rw']);
  const tracked = new Set(stdout.toLowerCase().split('\0'));
  return (file) => !ok || tracked.has('.rw') || tracked.has(relative(worktree.worktree, file).toLowerCase());
}

/**
 * Everything queued in the repository and its linked worktrees, oldest first. Other kinds count as problems. From then on
 * an entry in a working tree outlives `git clean`.
 */
export async function readQueue<E extends Entry>(
  repository: Repository,
  kinds: readonly Kind<E>[],
  folder = 'queue',
): Promise<Queue<E>> {
  const entries: E[] = [];
  const problems: Problem[] = [];
  for (const place of readablePlaces(repository)) {
    const isQueue = folder === 'queue';
    const files = [...jsonFiles(place, folder), ...(isQueue && !place.worktree ? survivors(repository) : [])];
    if (files.length === 0) continue;
    if (isBehindLink(place, folder)) {
      problems.push({ file: join(place.folder, folder), reason: 'it lies behind a link', droppable: false });
      continue;
    }
    const isTracked = await trackedTest(place);
    for (const file of files) {
      try {
        if (isTracked(file)) problems.push({ file, reason: 'it is tracked by git', droppable: false });
        else {
          entries.push(readEntry(repository, file, kinds));
          if (isQueue && place.worktree) keepCopy(repository, file);
          else if (place.worktree) forgetCopy(file);
        }
      } catch (error) {
        // Another flush may have delivered it since the folder was listed.
        if (errorCode(error) !== 'ENOENT') problems.push({ file, reason: errorMessage(error), droppable: true });
      }
    }
  }
  return { entries: entries.sort(byPlace), problems };
}

/** The digest of each file in the queue, whatever it holds. */
export function queuedDigests(repository: Repository): string[] {
  return queueFiles(repository).flatMap((file) => attempt(() => sha256(readEntryBytes(file))) ?? []);
}
