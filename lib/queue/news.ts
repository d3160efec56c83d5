// What became of an entry, kept until the agent of its worktree has heard it. It lies with the user, so a sandbox cannot
// put words in rw's mouth. A sandbox cannot remove it either, so there the repository notes how far it has been heard.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt, errorCode } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';
import { listFolder, lstat } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { printable } from '../gate/show.js';
import { removeFile, rename, writeDurably } from '../gate/write.js';
import { allWorktrees, type Repository } from '../git/repository.js';
import { submodulesOf } from '../git/submodules.js';
import { readSettings } from '../user/settings.js';
import { FORMAT_VERSION, parseVersioned, readStored, Version } from '../user/stored.js';
import type { Entry } from './entry.js';
import { readablePlaces, writeSomewhere } from './places.js';

const KEPT_MS = 7 * 86_400_000;
const ITEMS_TOLD = 5;

const News = v.object({
  version: Version,
  worktree: v.string(),
  lines: v.array(v.string()),
  /** For a failure: the entry's file. Once that is gone, the failure is no news. */
  whileQueued: v.nullable(v.string()),
  kind: v.optional(v.string()),
});
const Heard = v.object({ version: Version, until: v.string() });

const keyOf = (path: string): string => sha256(path).slice(0, 16);
const newsDir = ({ commonDir }: Repository): string => join(stateDir(), 'news', keyOf(commonDir));
const heardName = ({ worktree }: Repository): string => `${keyOf(worktree)}.json`;

/** Each starts with its time, so they sort from the oldest. */
function newsNames(repository: Repository): string[] {
  return listFolder(newsDir(repository))
    .filter((name) => /^\d+-.*\.json$/.test(name))
    .sort();
}

const isOld = (name: string): boolean => Number.parseInt(name) < Date.now() - KEPT_MS;

/** It takes the place of any earlier news of the same entry. No step depends on it, so it never throws. */
export function leaveNews(repository: Repository, entry: Entry, lines: string[], { isFailure = false } = {}): void {
  const whileQueued = isFailure ? entry.file : null;
  const news = {
    version: FORMAT_VERSION,
    worktree: entry.worktree,
    kind: entry.kind,
    lines: lines.map(printable),
    whileQueued,
  };
  attempt(() => {
    for (const name of newsNames(repository).filter((one) => isOld(one) || one.endsWith(`-${entry.id}.json`)))
      removeFile(join(newsDir(repository), name));
    writeDurably(join(newsDir(repository), `${Date.now()}-${entry.id}.json`), `${JSON.stringify(news)}\n`, 0o600);
  });
}

function heardUntil(repository: Repository): string {
  const texts = readablePlaces(repository).map(({ folder }) =>
    readSmallText(join(folder, 'heard', heardName(repository))),
  );
  const marks = texts.flatMap((text) => attempt(() => parseVersioned(Heard, text ?? '').until) ?? []);
  return marks.sort().at(-1) ?? '';
}

/** Of two hooks that get the same event, only one can rename the file. */
function claim(file: string): 'claimed' | 'gone' | 'read-only' {
  try {
    rename(file, `${file}.heard`);
    removeFile(`${file}.heard`);
    return 'claimed';
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? 'gone' : 'read-only';
  }
}

interface Omissions {
  /** For a caller that names the failed entries itself, and lacks only their results. */
  omitsFailures?: boolean;
  /** For the caller that reads the copy. */
  omitsFetches?: boolean;
}

/** What this worktree's agent has not heard yet, of its submodules too. It now counts as heard. No program is started. */
export function takeNews(repository: Repository, omissions: Omissions = {}): string[] {
  const below = submodulesOf(repository).flatMap((one) =>
    takeNews(one.repository).map((line) => `in ${one.path}: ${line}`),
  );
  return [...below, ...takeOwnNews(repository, omissions)];
}

function takeOwnNews(repository: Repository, { omitsFailures, omitsFetches }: Omissions): string[] {
  const names = newsNames(repository);
  if (names.length === 0) return [];
  const until = heardUntil(repository);
  const others = allWorktrees(repository).slice(1);
  const told: string[][] = [];
  let lastKept: string | undefined;
  for (const name of names) {
    const file = join(newsDir(repository), name);
    const news = attempt(() => readStored(News, file));
    if (!news || others.some(({ worktree }) => worktree === news.worktree)) continue;
    const outcome = claim(file);
    if (outcome === 'gone' || name <= until || isOld(name)) continue;
    if (outcome === 'read-only') lastKept = name;
    if (news.kind === 'fetch' && (omitsFetches || !attempt(readSettings)?.fetch)) continue;
    if (news.whileQueued === null) told.push(news.lines);
    else if (lstat(news.whileQueued)) told.push(news.lines.slice(omitsFailures ? 1 : 0));
  }
  if (lastKept) {
    const text = `${JSON.stringify({ version: FORMAT_VERSION, until: lastKept })}\n`;
    attempt(() => writeSomewhere(repository, 'heard', (to) => writeDurably(join(to, heardName(repository)), text)));
  }
  const earlier = told.length - ITEMS_TOLD;
  return [
    ...(earlier > 0 ? [`rw log has ${earlier} more, from before these.`] : []),
    ...told.slice(-ITEMS_TOLD).flat(),
  ];
}
