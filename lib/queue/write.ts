import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, errorMessage, UserError } from '../base/errors.js';
import { findLink, listFolder, lstat, TEMPORARY_SUFFIX, writeDurably } from '../base/files.js';
import { sha256 } from '../base/hash.js';
import type { Repository } from '../git/repository.js';
import { appendLog, type LogEvent } from '../user/log.js';
import { FORMAT_VERSION, parseVersioned } from '../user/stored.js';
import { Entry, ENTRY_SIZE_LIMIT, type Item, type Request } from './entry.js';
import { isBehindLink, readablePlaces, tarballOf, writeSomewhere } from './places.js';
import { readItem } from './read.js';
import { summarize } from './summary.js';

const HOUR_MS = 3_600_000;

/** Equal for the same thing asked twice, whatever the tracking refs or the hook said each time. */
function identityOf(request: Request): string {
  if (request.kind === 'command') return JSON.stringify([request.argv, request.cwd]);
  if (request.kind === 'publish')
    return JSON.stringify([request.integrity, request.registry, request.tag, request.access]);
  const updates = request.updates.map((u) => [u.source, u.destination, u.oid, u.force, u.lease]);
  return JSON.stringify([request.url, updates, request.atomic, request.pushOptions]);
}

function keepUpstream(request: Request, earlier: Entry | undefined): Request {
  if (request.kind !== 'push' || earlier?.kind !== 'push') return request;
  const updates = request.updates.map((update, index) => ({
    ...update,
    setUpstream: update.setUpstream || earlier.updates[index]?.setUpstream === true,
  }));
  return { ...request, updates };
}

/** The shortest id that no other file has taken, and the entries that already ask for the same. */
function chooseId(repository: Repository, request: Request, salt: string): { id: string; same: Item[] } {
  const hash = sha256(`${repository.worktree}\0${salt}\0${identityOf(request)}`);
  const places = readablePlaces(repository).filter((place) => !isBehindLink(place, 'queue'));
  for (const id of [hash.slice(0, 8), hash.slice(0, 16)]) {
    const files = places.map((place) => join(place.folder, 'queue', `${id}.json`)).filter(lstat);
    const items = files.flatMap((file) => attempt(() => readItem(file)) ?? []);
    const same = items.filter((item) => identityOf(item.entry) === identityOf(request));
    if (same.length === files.length) return { id, same };
  }
  return { id: hash, same: [] };
}

function serialize(entry: object): string {
  const text = `${JSON.stringify(entry)}\n`;
  try {
    if (Buffer.byteLength(text) > ENTRY_SIZE_LIMIT) throw new Error('it is larger than the limit of 8 MiB');
    parseVersioned(Entry, text);
  } catch (error) {
    throw new UserError(`rw cannot store this operation: ${errorMessage(error)}`);
  }
  return text;
}

interface Extras {
  tarball?: Buffer;
  /** Makes this a new entry even where an equal one is queued. */
  salt?: string;
}

/** When this returns, the entry is on disk. */
export function enqueue(repository: Repository, request: Request, { tarball, salt = '' }: Extras = {}): Entry {
  const { id, same } = chooseId(repository, request, salt);
  const earlier = same[0]?.entry;
  const askedAt = new Date().toISOString();
  const entry: Entry = {
    version: FORMAT_VERSION,
    id,
    createdAt: earlier?.createdAt ?? askedAt,
    askedAt,
    worktree: repository.worktree,
    ...keepUpstream(request, earlier),
  };
  const text = serialize(entry);
  const file = writeSomewhere(repository, 'queue', (folder) => {
    const target = join(folder, `${id}.json`);
    if (tarball) writeDurably(tarballOf(target), tarball);
    writeDurably(target, text);
    return target;
  });
  for (const copy of same) if (copy.file !== file) attempt(() => removeEntryFile(copy.file));
  return entry;
}

export function removeEntryFile(file: string): void {
  const folder = dirname(file);
  if (findLink(dirname(dirname(folder)), folder)) throw new UserError(`${folder} lies behind a link. Remove the link.`);
  const isLeftover = (path: string): boolean => (lstat(path)?.mtimeMs ?? Infinity) < Date.now() - HOUR_MS;
  const leftovers = listFolder(folder)
    .filter((name) => name.endsWith(TEMPORARY_SUFFIX))
    .map((name) => join(folder, name))
    .filter(isLeftover);
  rmSync(file, { force: true });
  for (const path of [tarballOf(file), ...leftovers]) attempt(() => rmSync(path));
}

export function logEntry({ entry }: Item, event: LogEvent['event'], reason: string | null = null): void {
  appendLog({ event, id: entry.id, repository: entry.worktree, summary: summarize(entry), reason });
}

/** Takes an entry out of the queue. One that was rewritten since it was read asks for something else, and stays. */
export function dequeue(item: Item, event: LogEvent['event'], reason: string | null = null): void {
  if (attempt(() => readItem(item.file).digest) === item.digest) removeEntryFile(item.file);
  logEntry(item, event, reason);
}
