// What a question in the agent's window covers, and its text. Nothing here contacts a remote, or holds a lock.

import { sha256 } from '../../base/hash.js';
import { unique } from '../../base/lists.js';
import { escapeControls, maskPasswords } from '../../base/text.js';
import { isChoice, safeEnv } from '../../gate/environment.js';
import type { Repository } from '../../git/repository.js';
import { isPush, KINDS } from '../../operations/index.js';
import { readDeparted, undelivered } from '../../queue/departed.js';
import type { Entry } from '../../queue/entry.js';
import { readQueue } from '../../queue/read.js';
import { briefHolds, takesTerminal } from '../../reasons/brief.js';
import { isAboutSecret, type Hold } from '../../reasons/holds.js';
import { otherFoldersVariables } from '../../trust/logins.js';
import { wasSaid } from '../../user/said.js';
import { readSettings } from '../../user/settings.js';
import type { Judge, Verdict } from '../judge.js';
import { withOpenQueue, type OpenQueue } from '../open.js';

export interface Size {
  rows: number;
  columns: number;
}

/** An entry that can be asked about in the window. */
export interface OfferedEntry {
  repository: Repository;
  entry: Entry;
  holds: Hold[];
  /** The replayer's line on it. */
  brief: string;
  /** That line with the warnings. */
  line: string;
  /** The same, for a window with little room. */
  shortLine: string;
  /** What a terminal would show. */
  details: string[];
  /** The ids of the entries that must go first. */
  needs: string[];
}

/** Equal as long as the entry asks for the same. Running the same command again changes only what is left out here. */
export const contentOf = (entry: Entry): string =>
  sha256(JSON.stringify({ ...entry, askedAt: 0, sessions: 0, refusal: 0, digest: 0, file: 0, target: 0, summary: 0 }));

export const askedKey = (entry: Entry): string => `asked in the window ${contentOf(entry)}`;

export async function briefOf(judge: Judge, { entry, state, holds }: Verdict): Promise<string | undefined> {
  return state === 'failed' || holds.some(takesTerminal) ? undefined : judge.replayerOf(entry).brief?.(entry);
}

async function itemsIn(
  { judge, workspace: { repository, config } }: OpenQueue,
  session: string,
): Promise<OfferedEntry[]> {
  const items: OfferedEntry[] = [];
  const foreign = otherFoldersVariables(repository, config).map((name) => `with another folder's ${name}?`);
  const pushedFrom = judge.entries.filter(({ sessions }) => sessions?.some(({ id }) => id === session));
  const worktrees = [repository, ...pushedFrom].map(({ worktree }) => worktree);
  for (const entry of judge.entries.filter(({ worktree }) => worktrees.includes(worktree))) {
    const verdict = judge.verdictOn(entry);
    const brief = await briefOf(judge, verdict);
    if (brief === undefined) continue;
    const warnings = [...briefHolds(verdict.holds), ...(isPush(entry) ? [] : foreign)];
    const warned = (text = brief): string => (warnings.length > 0 ? `${text}: ${warnings.join(', ')}` : text);
    const [line, shortLine] = [warned(), warned(await judge.replayerOf(entry).brief?.(entry, true))];
    const needs = [...judge.blockersOf(entry), judge.replayerOf(entry).dependencyOf?.(entry)?.entry ?? []].flat();
    const details = await judge.replayerOf(entry).review(entry);
    items.push({
      repository,
      entry,
      holds: verdict.holds,
      brief,
      line,
      shortLine,
      details,
      needs: needs.map(({ id }) => id),
    });
  }
  return items;
}

async function readItems(repository: Repository, session: string): Promise<OfferedEntry[]> {
  const { entries } = await readQueue(repository, KINDS);
  const dropped = undelivered(await readDeparted(repository, KINDS));
  return withOpenQueue(repository, { entries, dropped }, (queue) => itemsIn(queue, session));
}

/** The fullest wording that the window shows whole, if any is. Claude Code cuts a line that is too long, so it is wrapped here. */
async function wordToFit(items: readonly OfferedEntry[], { rows, columns }: Size): Promise<string | undefined> {
  const { default: wrap } = await import('wrap-ansi');
  const lines = items.map(({ line }) => line);
  const shortLines = items.map(({ shortLine }) => shortLine);
  return [[...lines, '', ...items.flatMap(({ details }) => details)], lines, shortLines, [shortLines.join('; ')]]
    .map((wording) => wording.map((line) => escapeControls(maskPasswords(line))).join('\n'))
    .filter((text) => text.length <= rows * (columns + 1))
    .map((text) => wrap(text, columns, { hard: true, trim: false }))
    .find((text) => text.split('\n').length <= rows);
}

/** The item after all that it waits for. Undefined if one of those cannot be asked about here. */
function withNeeded(item: OfferedEntry, all: readonly OfferedEntry[]): OfferedEntry[] | undefined {
  const ids = new Set([item.entry.id]);
  for (const id of ids) all.find(({ entry }) => entry.id === id)?.needs.forEach((needed) => ids.add(needed));
  const found = all.filter(({ entry }) => ids.has(entry.id));
  return found.length === ids.size ? found : undefined;
}

export interface Offer {
  items: OfferedEntry[];
  text: string;
}

const hasSecret = ({ holds }: OfferedEntry): boolean => holds.some(isAboutSecret);

/**
 * One question on what these worktrees, or this session in any other, have queued and nobody has been asked about, as far as
 * it fits. A secret gets a question of its own, once nothing else is left.
 */
export async function makeOffer(
  repositories: readonly Repository[],
  session: string,
  size: Size,
): Promise<Offer | undefined> {
  // Without such a variable gh or ssh would log in as someone else, and with it they could run the workspace's code.
  const safe = safeEnv();
  if (Object.keys(process.env).some((name) => isChoice(name) && safe[name] === undefined)) return undefined;
  const all: OfferedEntry[] = [];
  for (const repository of repositories) all.push(...(await readItems(repository, session)));
  const asksAboutAll = readSettings().replay === 'ask';
  const groups = all
    .filter(({ entry, holds }) => (asksAboutAll || holds.length > 0) && !wasSaid(askedKey(entry)))
    .map((item) => withNeeded(item, all) ?? [])
    .filter((group) => group.length > 0)
    .sort((one, other) => Number(one.some(hasSecret)) - Number(other.some(hasSecret)));
  let offer: Offer | undefined;
  for (const group of groups) {
    const items = unique([...(offer?.items ?? []), ...group]);
    const text = group.some(hasSecret) && items.length > group.length ? undefined : await wordToFit(items, size);
    if (text) offer = { items, text };
  }
  return offer;
}
