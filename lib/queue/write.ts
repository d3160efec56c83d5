import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { attempt, errorMessage, UserError } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { findLink, listFolder, lstat } from '../gate/look.js';
import { removeFile, TEMPORARY_SUFFIX, writeAtomically } from '../gate/write.js';
import type { Repository } from '../git/repository.js';
import { appendLog, type LogEvent } from '../user/log.js';
import { FORMAT_VERSION, parseVersioned } from '../user/stored.js';
import {
  described,
  ENTRY_SIZE_LIMIT,
  SESSION_LIMIT,
  type Draft,
  type Entry,
  type Kind,
  type Refusal,
  type Session,
} from './entry.js';
import { copyEntry, forgetCopy } from './kept.js';
import { attachmentOf, isBehindLink, readablePlaces, survivors, writeSomewhere } from './places.js';
import { readEntry, readEntryBytes } from './read.js';

const HOUR_MS = 3_600_000;

/** The shortest id that no other file has taken, and the entries that already ask for the same. */
function chooseId<E extends Entry>(
  repository: Repository,
  kind: Kind<E>,
  draft: Draft<E>,
  salt: string,
): { id: string; same: E[] } {
  const identity = JSON.stringify(kind.identity(draft));
  const hash = sha256(`${repository.worktree}\0${salt}\0${identity}`);
  const places = readablePlaces(repository).filter((place) => !isBehindLink(place, 'queue'));
  for (const id of [hash.slice(0, 8), hash.slice(0, 16)]) {
    const files = [
      ...places.map((place) => join(place.folder, 'queue', `${id}.json`)).filter(lstat),
      ...survivors(repository).filter((file) => basename(file) === `${id}.json`),
    ];
    const entries = files.flatMap((file) => attempt(() => readEntry(repository, file, [kind])) ?? []);
    const same = entries.filter((entry) => JSON.stringify(kind.identity(entry)) === identity);
    if (same.length === files.length) return { id, same };
  }
  return { id: hash, same: [] };
}

function serialize(schema: v.GenericSchema, fields: object): string {
  const text = `${JSON.stringify(fields)}\n`;
  try {
    if (Buffer.byteLength(text) > ENTRY_SIZE_LIMIT) throw new Error('it is larger than the limit of 8 MiB');
    parseVersioned(schema, text);
  } catch (error) {
    throw new UserError(`rw cannot store this operation: ${errorMessage(error)}`);
  }
  return text;
}

interface Placing {
  /** Makes it a new entry even where an equal one is queued. */
  salt?: string;
  /** It is dated after these, even if the clock has stepped back. */
  after?: readonly Entry[];
  refusal?: Refusal;
  sessions?: Session[];
}

/** When this returns, the entry is on disk. */
export function enqueue<E extends Entry>(
  repository: Repository,
  kind: Kind<E>,
  draft: Draft<E>,
  { salt = '', after = [], refusal, sessions = [] }: Placing = {},
): E {
  const { id, same } = chooseId(repository, kind, draft, salt);
  const [earlier] = same;
  const times = after.map((entry) => Date.parse(entry.askedAt) + 1).filter((time) => time < Date.now() + 12 * HOUR_MS);
  const askedAt = new Date(times.reduce((latest, time) => Math.max(latest, time), Date.now())).toISOString();
  const { attachment, ...own } = (earlier && kind.renew?.(draft, earlier)) ?? draft;
  const isEarlierOnly = (one: Session): boolean =>
    !sessions.some((other) => JSON.stringify(other) === JSON.stringify(one));
  const allSessions = [...(earlier?.sessions ?? []).filter(isEarlierOnly), ...sessions];
  const fields = {
    version: FORMAT_VERSION,
    id,
    createdAt: earlier?.createdAt ?? askedAt,
    askedAt,
    worktree: repository.worktree,
    // Asking again does not undo a no.
    refusal: refusal ?? earlier?.refusal,
    sessions: allSessions.length > 0 ? allSessions.slice(-SESSION_LIMIT) : undefined,
    ...own,
  };
  const text = serialize(kind.schema, fields);
  const file = writeSomewhere(repository, 'queue', (folder) => {
    const target = join(folder, `${id}.json`);
    if (attachment) writeAtomically(attachmentOf(target), attachment);
    writeAtomically(target, text);
    return target;
  });
  for (const copy of same) if (copy.file !== file) attempt(() => removeEntryFile(copy.file));
  return { ...(JSON.parse(text) as E), file, digest: sha256(text), ...described(kind, draft, repository) };
}

export function removeEntryFile(file: string): void {
  const folder = dirname(file);
  if (findLink(dirname(dirname(folder)), folder)) throw new UserError(`${folder} lies behind a link. Remove the link.`);
  // Remove the copy first, in case rw is killed, and again afterwards, in case another rw has just made one.
  forgetCopy(file);
  removeFile(file);
  forgetCopy(file);
  if (lstat(attachmentOf(file))) attempt(() => removeFile(attachmentOf(file)));
}

/** Removes the half-written files that killed wrappers have left. */
export function sweepLeftovers(repository: Repository): void {
  for (const place of readablePlaces(repository).filter((one) => !isBehindLink(one, 'queue'))) {
    const folder = join(place.folder, 'queue');
    for (const name of listFolder(folder).filter((one) => one.endsWith(TEMPORARY_SUFFIX))) {
      if ((lstat(join(folder, name))?.mtimeMs ?? Infinity) < Date.now() - HOUR_MS)
        attempt(() => removeFile(join(folder, name)));
    }
  }
}

export function logEntry(
  entry: Entry,
  event: LogEvent['event'],
  reason: string | null = null,
  kept?: LogEvent['kept'],
): void {
  appendLog({ event, id: entry.id, repository: entry.worktree, summary: entry.summary, reason, kept });
}

/** Takes an entry out of the queue. One that was rewritten since it was read asks for something else, and stays. */
export function dequeue(
  entry: Entry,
  event: LogEvent['event'],
  reason: string | null = null,
  kept?: LogEvent['kept'],
): void {
  // The log comes first: a kill in between may repeat a line, and never loses one.
  logEntry(entry, event, reason, kept);
  if (attempt(() => sha256(readEntryBytes(entry.file))) === entry.digest) removeEntryFile(entry.file);
}

/** The bytes stay the same, and with them all that is known about the entry. */
export function moveToGitDir(repository: Repository, { file }: Entry): void {
  const place = { folder: join(repository.commonDir, 'rw') };
  if (isBehindLink(place, 'queue')) throw new UserError(`${place.folder} lies behind a link`);
  const target = join(place.folder, 'queue', basename(file));
  copyEntry(file, target);
  try {
    removeEntryFile(file);
  } catch (error) {
    // Two copies could be replayed twice.
    removeEntryFile(target);
    throw error;
  }
}
