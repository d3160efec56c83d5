import { abbreviateHome } from '../base/paths.js';
import { age, indent } from '../base/text.js';
import type { Terminal } from '../operations/types.js';
import { explain } from '../reasons/index.js';
import { trustAsItIs } from '../trust/repository.js';
import { publicPushUrls } from '../trust/transport-settings.js';
import type { Judge, Verdict } from './judge.js';
import type { OpenQueue } from './open.js';

export type Answer = 'yes' | 'no' | 'always' | 'drop' | 'diff' | 'current';

/** A person at a terminal. */
export interface Reviewer extends Terminal {
  /** `offers` are the answers that make sense here, beside yes and no. */
  ask(lines: readonly string[], offers: readonly Answer[]): Promise<Answer>;
}

async function describe(judge: Judge, { entry, holds }: Verdict, isFirst: boolean): Promise<string[]> {
  return [
    `${isFirst ? '' : 'and with it '}${entry.id}, queued ${age(entry.askedAt)} in ${abbreviateHome(entry.worktree)}`,
    ...indent([
      ...(holds.length > 0 ? [`held: ${explain(holds, 8)}`] : []),
      ...(await judge.replayerOf(entry).review(entry)),
    ]),
  ];
}

async function diffOf(judge: Judge, group: readonly Verdict[]): Promise<string[]> {
  const lines: string[] = [];
  for (const { entry } of group) lines.push(...((await judge.replayerOf(entry).diff?.(entry)) ?? []));
  return lines;
}

/** Shows a held entry and those that go with it, as one question. Trusts the repository, or re-pins the entry, if told to. */
export async function askAbout(
  { judge, workspace }: OpenQueue,
  group: readonly [Verdict, ...Verdict[]],
  reviewer: Reviewer,
): Promise<Exclude<Answer, 'diff'>> {
  const { repository, config, stores } = workspace;
  const [{ entry, holds }] = group;
  const replayer = judge.replayerOf(entry);
  const newer = await replayer.newer?.(entry);
  const offersAlways = holds.some(({ code }) => code === 'untrusted');
  const urls = publicPushUrls(repository, config).join(', ');
  const lines: string[] = [];
  for (const verdict of group) lines.push(...(await describe(judge, verdict, verdict === group[0])));
  if (newer) lines.push(`"c" sends the branch as it is now, in place of ${entry.id}:`, ...indent(newer.lines));
  if (offersAlways)
    lines.push(`"a" trusts this repository: its agents' ordinary pushes to ${urls} then go out unasked.`);
  const offers: Answer[] = [
    'drop',
    ...(replayer.diff ? ['diff' as const] : []),
    ...(newer ? ['current' as const] : []),
    ...(offersAlways ? ['always' as const] : []),
  ];

  let answer = await reviewer.ask(lines, offers);
  while (answer === 'diff') answer = await reviewer.ask(await diffOf(judge, group), offers);
  if (answer === 'current') await newer?.take();
  if (answer === 'always') {
    workspace.trust = await trustAsItIs(repository, config, { only: [], stores });
    workspace.holds = workspace.holds.filter(({ code }) => code !== 'untrusted');
  }
  return answer;
}
