import { attempt } from '../base/errors.js';
import { groupBy } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { age, clipped, indent } from '../base/text.js';
import { approve, type Approval } from '../gate/approval.js';
import type { Terminal } from '../operations/types.js';
import type { Hold } from '../reasons/holds.js';
import { explain } from '../reasons/index.js';
import { otherFoldersVariables } from '../trust/logins.js';
import { allowFromNowOn, giveTrust, proposeTrust } from '../trust/repository.js';
import { ALLOWANCES } from '../trust/store.js';
import { ALLOWED, trustLines } from '../trust/wording.js';
import type { Judge, Verdict } from './judge.js';
import type { OpenQueue } from './open.js';

export type Answer = 'yes' | 'no' | 'always' | 'drop' | 'diff' | 'current';

/** A person at a terminal. */
export interface Reviewer extends Terminal {
  /** `offers` are the answers that make sense here, beside yes and no. */
  ask(lines: readonly string[], offers: readonly Answer[]): Promise<Answer>;
}

/** One line for each kind of hold, the worst first, so that many of one kind hide no other. */
function holdLines(holds: readonly Hold[]): string[] {
  return [...groupBy(holds, ({ code }) => [code]).values()].map((same) => `held: ${explain(same)}`);
}

async function describe(judge: Judge, { entry, holds }: Verdict, isFirst: boolean): Promise<string[]> {
  return [
    `${isFirst ? '' : 'and with it '}${entry.id}, queued ${age(entry.askedAt)} in ${clipped(abbreviateHome(entry.worktree), 200)}`,
    ...indent([...holdLines(holds), ...(await judge.replayerOf(entry).review(entry))]),
  ];
}

async function diffOf(judge: Judge, group: readonly Verdict[]): Promise<string[]> {
  const lines: string[] = [];
  for (const { entry } of group) lines.push(...((await judge.replayerOf(entry).diff?.(entry)) ?? []));
  return lines;
}

/** What the key "a" would do from now on, where it has anything to do. */
function alwaysOffer(
  { workspace }: OpenQueue,
  group: readonly Verdict[],
): { lines: string[]; take(): Promise<void> } | undefined {
  const { repository, config, stores, trust } = workspace;
  const codes = group.flatMap(({ holds }) => holds.map(({ code }) => code));
  if (trust) {
    const more = ALLOWANCES.filter((code) => codes.includes(code));
    const line = `"a" means always, here: from now on, pushes of ${more.map((code) => ALLOWED[code]).join(' and ')} go out unasked too.`;
    return more.length > 0 ? { lines: [line], take: () => allowFromNowOn(repository, trust, more) } : undefined;
  }
  const proposed = codes.includes('untrusted') && attempt(() => proposeTrust(repository, config, {}, stores));
  if (!proposed) return undefined;
  async function take(): Promise<void> {
    // More may have been queued while the question was open.
    workspace.trust = proposeTrust(repository, config, {}, stores);
    await giveTrust(workspace.trust);
  }
  return { lines: ['"a" also trusts this repository, for later pushes:', ...indent(trustLines(proposed))], take };
}

/**
 * Shows a held entry and those that go with it, as one question. Widens the trust, or re-pins the entry, if told to.
 * Entries that are `unrelated` are neither dropped together, nor re-pinned.
 */
export async function askAbout(
  queue: OpenQueue,
  group: readonly [Verdict, ...Verdict[]],
  reviewer: Reviewer,
  { unrelated = false } = {},
): Promise<{ answer: Exclude<Answer, 'diff'>; approval?: Approval }> {
  const { judge } = queue;
  const [{ entry }] = group;
  const replayer = judge.replayerOf(entry);
  const newer = unrelated ? undefined : await replayer.newer?.(entry);
  const always = alwaysOffer(queue, group);
  const lines: string[] = [];
  for (const verdict of group) lines.push(...(await describe(judge, verdict, verdict === group[0])));
  const foreign = otherFoldersVariables(queue.workspace.repository, queue.workspace.config);
  if (foreign.length > 0)
    lines.push(`A yes uses this shell's ${foreign.join(', ')}, which may be meant for another folder.`);
  if (newer) lines.push(`"c" sends the branch as it is now, in place of ${entry.id}:`, ...indent(newer.lines));
  if (unrelated) lines.push('To answer for one alone: rw-flush ID, or rw drop ID.');
  lines.push(...(always?.lines ?? []));
  const offers: Answer[] = [
    ...(unrelated ? [] : ['drop' as const]),
    ...(replayer.diff ? ['diff' as const] : []),
    ...(newer ? ['current' as const] : []),
    ...(always ? ['always' as const] : []),
  ];

  let answer = await reviewer.ask(lines, offers);
  while (answer === 'diff') answer = await reviewer.ask(await diffOf(judge, group), offers);
  if (answer === 'current') await newer?.take();
  if (answer === 'always') await always?.take();
  return { answer, approval: answer === 'no' || answer === 'drop' ? undefined : approve('terminal') };
}

/** What came back from a question in the agent's window. `none` is a time-out, an error or a closed dialog. */
export interface Reply {
  action: 'accept' | 'decline' | 'none';
  text?: string;
}

export const YES_WORD = 'send';

/** The agents accept a form at Enter, and pass on whatever was being typed when it opened. So only the word counts. */
export function readReply({ action, text = '' }: Reply): Approval | 'no' | undefined {
  const word = action === 'accept' ? text.trim().toLowerCase() : undefined;
  if (word === YES_WORD) return approve('window');
  return action === 'decline' || word === 'no' || word === 'n' ? 'no' : undefined;
}
