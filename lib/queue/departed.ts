// A sandbox can write neither the log nor a hold. So an entry that is taken out of the queue moves to a folder that
// says why, and the next rw outside does the rest.

import { basename, dirname, join } from 'node:path';
import { UserError } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { makeFolder, removeFile, rename } from '../gate/write.js';
import type { Repository } from '../git/repository.js';
import type { Entry, Kind } from './entry.js';
import { attachmentOf, isBehindLink, jsonFiles, readablePlaces } from './places.js';
import { readEntryBytes, readQueue } from './read.js';

export const DEPARTURES = {
  dropped: { event: 'dropped', reason: null },
  delivered: { event: 'retired', reason: 'a later push delivered it' },
  replaced: { event: 'retired', reason: 'a later push that landed replaced it' },
} as const;
export type Departure = keyof typeof DEPARTURES;

/** An entry that was rewritten since it was read asks for something else, and stays. */
export function setAside(entry: Entry, why: Departure): void {
  const place = { folder: dirname(dirname(entry.file)) };
  if (isBehindLink(place, 'queue') || isBehindLink(place, why))
    throw new UserError(`a link is in the way in ${place.folder}. Remove it.`);
  if (sha256(readEntryBytes(entry.file)) !== entry.digest) return;
  makeFolder(join(place.folder, why));
  rename(entry.file, join(place.folder, why, basename(entry.file)));
  removeFile(attachmentOf(entry.file));
}

export async function readDeparted(
  repository: Repository,
  kinds: readonly Kind[],
): Promise<{ entry: Entry; why: Departure }[]> {
  const lists = (Object.keys(DEPARTURES) as Departure[]).map(async (why) =>
    (await readQueue(repository, kinds, why)).entries.map((entry) => ({ entry, why })),
  );
  return (await Promise.all(lists)).flat();
}

export function hasDeparted(repository: Repository): boolean {
  return readablePlaces(repository).some((place) =>
    Object.keys(DEPARTURES).some((why) => jsonFiles(place, why).length > 0),
  );
}

export const undelivered = (departed: readonly { entry: Entry; why: Departure }[]): Entry[] =>
  departed.filter(({ why }) => why !== 'delivered').map(({ entry }) => entry);

/** Reading the queue brings the copies of its entries up to date. */
export async function renewCopies(repository: Repository, kinds: readonly Kind[]): Promise<void> {
  await readQueue(repository, kinds);
  await readDeparted(repository, kinds);
}
