// What an agent's hooks do before its model runs a command.

import { join } from 'node:path';
import type { HookEvents, HookInput } from '../agents/events.js';
import { sessionRule } from '../agents/rule.js';
import type { Agent, Situation } from '../agents/types.js';
import { attempt } from '../base/errors.js';
import { shortList } from '../base/text.js';
import { realPath } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { printable } from '../gate/show.js';
import { findRepository, type Repository } from '../git/repository.js';
import { hasBlock } from '../install/blocks.js';
import { takeNews } from '../queue/news.js';
import { hasQueueFiles } from '../queue/places.js';
import { listQueue } from '../replay/open.js';
import { failureLines } from '../replay/wording.js';
import { findTrust } from '../trust/repository.js';
import { policyLine } from '../trust/wording.js';
import { isFirstTime } from '../user/said.js';
import { readSettings } from '../user/settings.js';

/**
 * For an agent whose session starts in this worktree: what has failed, what is still queued, and what has been
 * delivered since an agent last heard, with its results. The lines lack the `rw: `, and are empty where there is no news.
 */
async function sessionNews(repository: Repository): Promise<string[]> {
  const { verdicts } = hasQueueFiles(repository) ? await listQueue(repository) : { verdicts: [] };
  const own = verdicts.filter(({ entry }) => entry.worktree === repository.worktree);
  const waiting = own
    .filter(({ state }) => state !== 'failed')
    .map(({ entry, state }) => `${entry.id}: ${entry.summary}${state === 'held' ? ' (held)' : ''}`);
  return [
    ...failureLines(own),
    ...(waiting.length > 0 ? [`still queued, and NOT gone out: ${shortList(waiting, 5, '; ')}. See rw status.`] : []),
    ...takeNews(repository, { omitsFailures: true }),
  ];
}

/** Whether the agent reads rw's rule from a file of the project. */
async function hasRuleFile(agent: Agent, situation: Situation): Promise<boolean> {
  const files = await agent.ruleFiles(situation);
  return files.some(({ path }) => hasBlock(readSmallText(realPath(join(situation.project, path))) ?? ''));
}

const WORD_LIMIT = 179;
/** Enough for an entry's id and a short summary. */
const SHORTEST_LINE = 12;
const MORE = 'More: rw status, rw log.';

const wordsOf = (line: string): string[] => line.trim().split(/\s+/);
const wordCount = (lines: readonly string[]): number => lines.flatMap(wordsOf).length;

/** Shortens the longest lines first, and then drops the last, which matter least. */
function fit(lines: readonly string[], room: number): string[] {
  if (wordCount(lines) <= room) return [...lines];
  const cutTo = (length: number): string[] =>
    lines.map(wordsOf).map((words) => words.slice(0, length).join(' ') + (words.length > length ? '…' : ''));
  const isTooLong = (kept: string[]): boolean => wordCount([...kept, MORE]) > room;
  let length = room;
  while (length > SHORTEST_LINE && isTooLong(cutTo(length))) length--;
  const kept = cutTo(length);
  while (kept.length > 0 && isTooLong(kept)) kept.pop();
  return [...kept, MORE];
}

function policyOf({ sessions }: Agent, repository: Repository): string {
  const goesUnasked = sessions && attempt(readSettings)?.replay !== 'ask';
  return policyLine(goesUnasked ? attempt(() => findTrust(repository)) : undefined);
}

async function atSessionStart(agent: Agent, input: HookInput, situation: Situation, isOff: boolean): Promise<string[]> {
  const repository = findRepository(situation.project);
  if (!repository) return [];
  const hasTeamFiles = await hasRuleFile(agent, situation);
  // With the team's files, the event may reach their hook as well as the user's.
  const isUnsaid = (line: string): boolean =>
    !hasTeamFiles || isFirstTime(`${input.session_id} ${input.source} ${line}`);
  const rule = isOff
    ? []
    : [...(hasTeamFiles ? [] : sessionRule(agent)), ...[policyOf(agent, repository)].filter(isUnsaid)];
  const news = (await sessionNews(repository))
    .filter(isUnsaid)
    // Gemini CLI would hand the arrow on as "-&gt;".
    .map((line) => `rw: ${line.replaceAll(' -> ', ' to ')}`);
  return [...rule, ...fit(news, WORD_LIMIT - wordCount(rule))];
}

export async function beforeWork(
  agent: Agent,
  events: HookEvents,
  input: HookInput,
  situation: Situation,
): Promise<object | undefined> {
  const isOff = (await events.sandboxState?.(input, situation)) === 'no';
  if (input.hook_event_name === 'BeforeTool') return isOff ? undefined : agent.hooks.addWrappers?.(input);
  const lines = await atSessionStart(agent, input, situation, isOff);
  return lines.length > 0 ? events.tellModel(lines.map(printable).join('\n'), input) : undefined;
}
