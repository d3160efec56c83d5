// What became of an entry, kept until the agent of its worktree has heard it. It lies with the user, so a sandbox cannot
// put words in rw's mouth. A sandbox cannot remove it either, so there the repository notes how far it has been heard.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt, errorCode } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { groupBy } from '../base/lists.js';
import { count } from '../base/text.js';
import { lstat } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { printable } from '../gate/show.js';
import { removeFile, rename, writeAtomically } from '../gate/write.js';
import { allWorktrees, type Repository } from '../git/repository.js';
import { submodulesOf } from '../git/submodules.js';
import { readSettings } from '../user/settings.js';
import { FORMAT_VERSION, parseVersioned, readStored, Version } from '../user/stored.js';
import type { Entry } from './entry.js';
import { newsFolder, newsIn } from './news-folder.js';
import { readablePlaces, writeSomewhere } from './places.js';
import { forgetResults, keepResults, readResults } from './results.js';

const KEPT_MS = 7 * 86_400_000;
const ITEMS_TOLD = 5;

const News = v.object({
  version: Version,
  worktree: v.string(),
  lines: v.array(v.string()),
  /** The hash of the lines after the first, which lie with the repository. */
  more: v.optional(v.string()),
  /** For a failure: the entry's file. Once that is gone, the failure is no longer reported. */
  whileQueued: v.nullable(v.string()),
  kind: v.optional(v.string()),
  /** How many entries before this one have no file of their own. */
  untold: v.optional(v.number()),
});
const Heard = v.object({ version: Version, until: v.string() });

export interface NewsItem {
  entry: Entry;
  lines: string[];
  isFailure?: boolean;
}

const newsDir = ({ commonDir }: Repository): string => newsFolder(sha256(commonDir));
const heardName = ({ worktree }: Repository): string => `${sha256(worktree).slice(0, 16)}.json`;
const isOld = (name: string): boolean => Number.parseInt(name) < Date.now() - KEPT_MS;

type Stored = v.InferOutput<typeof News>;

const readNews = (file: string): Stored | undefined => attempt(() => readStored(News, file));

function writeNews({ commonDir }: Repository, file: string, news: Omit<Stored, 'version'>): void {
  const parts = { lines: news.lines.slice(0, 1), more: keepResults(commonDir, news.lines.slice(1)) };
  writeAtomically(file, `${JSON.stringify({ version: FORMAT_VERSION, ...news, ...parts })}\n`, {
    mode: 0o600,
    sync: false,
  });
}

/** For news that has all of its lines in rw's shared folder. */
export function moveNews(repository: Repository): void {
  for (const file of newsIn(newsDir(repository)).map((name) => join(newsDir(repository), name))) {
    const news = readNews(file);
    if (news && keepResults(repository.commonDir, news.lines.slice(1))) writeNews(repository, file, news);
  }
}

/** Of one worktree's items, an agent is told only the last few. Any failure may turn out to be among those. */
function worthKeeping(items: readonly NewsItem[]): (NewsItem & { untold?: number })[] {
  const untold = new Set(items.filter(({ isFailure }) => !isFailure).slice(0, -ITEMS_TOLD));
  const kept = items.filter((item) => !untold.has(item));
  const first = kept.find(({ isFailure }) => !isFailure);
  return kept.map((item) => (item === first && untold.size > 0 ? { ...item, untold: untold.size } : item));
}

/** Each takes the place of any earlier news of the same entry. No step depends on it, so it never throws. */
export function leaveNews(repository: Repository, items: readonly NewsItem[]): void {
  if (items.length === 0) return;
  const renewed = new Set(items.map(({ entry }) => `${entry.id}.json`));
  const kept = [...groupBy(items, ({ entry }) => [entry.worktree]).values()].flatMap(worthKeeping);
  attempt(() => {
    const names = newsIn(newsDir(repository));
    for (const name of names.filter((one) => isOld(one) || renewed.has(one.replace(/^\d+-/, '')))) {
      const { more } = readNews(join(newsDir(repository), name)) ?? {};
      if (more) forgetResults(repository.commonDir, more);
      removeFile(join(newsDir(repository), name));
    }
    // The names keep the order, also within one millisecond.
    const start = Math.max(Date.now(), Number.parseInt(names.at(-1) ?? '0') + 1);
    for (const [index, { entry, lines, isFailure, untold }] of kept.entries()) {
      const { worktree, kind, file, id } = entry;
      const news = { worktree, kind, lines: lines.map(printable), whileQueued: isFailure ? file : null, untold };
      writeNews(repository, join(newsDir(repository), `${start + index}-${id}.json`), news);
    }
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
  const names = newsIn(newsDir(repository));
  if (names.length === 0) return [];
  const until = heardUntil(repository);
  const others = allWorktrees(repository).slice(1);
  const told: string[][] = [];
  let lastKept: string | undefined;
  let untold = 0;
  for (const name of names) {
    const file = join(newsDir(repository), name);
    const news = readNews(file);
    if (!news || others.some(({ worktree }) => worktree === news.worktree)) continue;
    const outcome = claim(file);
    const lines = [...news.lines, ...((news.more && readResults(repository.commonDir, news.more)) || [])];
    if (outcome === 'claimed' && news.more) forgetResults(repository.commonDir, news.more);
    if (outcome === 'gone' || name <= until || isOld(name)) continue;
    if (outcome === 'read-only') lastKept = name;
    if (news.kind === 'fetch' && (omitsFetches || !attempt(readSettings)?.fetch)) continue;
    untold += news.untold ?? 0;
    if (news.whileQueued === null) told.push(lines);
    else if (lstat(news.whileQueued)) told.push(lines.slice(omitsFailures ? 1 : 0));
  }
  if (lastKept) {
    const text = `${JSON.stringify({ version: FORMAT_VERSION, until: lastKept })}\n`;
    attempt(() => writeSomewhere(repository, 'heard', (to) => writeAtomically(join(to, heardName(repository)), text)));
  }
  const earlier = untold + Math.max(0, told.length - ITEMS_TOLD);
  return [
    ...(earlier > 0 ? [`rw log has ${count(earlier, 'earlier result')}. These are the latest:`] : []),
    ...told.slice(-ITEMS_TOLD).flat(),
  ];
}
