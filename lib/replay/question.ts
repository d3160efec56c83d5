import { abbreviateHome } from '../base/paths.js';
import { age, indent } from '../base/text.js';
import type { Terminal } from '../operations/types.js';
import { explainHolds } from '../trust/holds.js';
import { trustAsItIs } from '../trust/repository.js';
import { publicPushUrls } from '../trust/transport-settings.js';
import type { Workspace } from '../trust/workspace.js';
import type { Judge, Verdict } from './judge.js';

export type Answer = 'yes' | 'no' | 'always';

/** A person at a terminal. */
export interface Reviewer extends Terminal {
  ask(lines: readonly string[], offersAlways: boolean): Promise<Answer>;
}

/** Shows a held entry, and resolves to whether it may go out. */
export async function askAbout(
  { entry, holds }: Verdict,
  judge: Judge,
  workspace: Workspace,
  reviewer: Reviewer,
): Promise<boolean> {
  const { repository, config, stores } = workspace;
  const offersAlways = holds.some(({ doubt }) => doubt === 'untrusted');
  const urls = publicPushUrls(repository, config).join(', ');
  const lines = [
    `${entry.id}, queued ${age(entry.askedAt)} in ${abbreviateHome(repository.worktree)}`,
    ...indent([
      `held: ${explainHolds(holds, 8)}`,
      ...(await judge.replayerOf(entry).review(entry)),
      ...(offersAlways
        ? [`"a" trusts this repository: its agents' ordinary pushes to ${urls} then go out unasked.`]
        : []),
    ]),
  ];
  const answer = await reviewer.ask(lines, offersAlways);
  if (answer === 'always') {
    workspace.trust = await trustAsItIs(repository, config, { only: [], stores });
    workspace.holds = workspace.holds.filter(({ doubt }) => doubt !== 'untrusted');
  }
  return answer !== 'no';
}
