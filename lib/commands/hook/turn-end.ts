import { basename } from 'node:path';
import type { Agent, Situation } from '../../agents/types.js';
import { shortList } from '../../base/text.js';
import { printable } from '../../gate/show.js';
import type { Repository } from '../../git/repository.js';
import type { Verdict } from '../../replay/judge.js';
import { listQueue } from '../../replay/open.js';
import { takeReports } from '../../replay/reports.js';
import { makeKnown } from '../../replay/stored-verdicts.js';
import { notify } from '../../user/notify.js';
import { isFirstTime } from '../../user/once.js';
import { readSettings, replaysAtPrompt } from '../../user/settings.js';
import { replayInBackground } from './background.js';
import { holdRefusedPushes } from './refusals.js';

function waitingLine(verdicts: readonly Verdict[]): string {
  const worst = verdicts.find(({ state }) => state === 'failed') ?? verdicts.find(({ state }) => state !== 'ready');
  const what = `NOT sent yet: ${shortList(
    verdicts.map(({ entry }) => entry.summary),
    3,
    '; ',
  )}.`;
  if (worst)
    return `${what} ${worst.entry.id} ${worst.state === 'failed' ? 'FAILED' : 'is held'}: ${worst.reason}. In a terminal: ${worst.next}.`;
  return `${what} ${replaysAtPrompt() ? 'Open a new terminal, or run rw-flush in one.' : 'Run rw-flush in a terminal.'}`;
}

/** Resolves to what has been sent, if anything. A slow replay carries on, and reports at the next prompt. */
async function replay({ worktree }: Repository): Promise<string[]> {
  const owner = String(process.pid);
  await replayInBackground('turn', owner, [worktree]);
  return takeReports(owner, { orphans: false }).flatMap(({ lines }) => lines);
}

/** The one line for the person, on a repository that has a queue. */
export async function atTurnEnd(agent: Agent, repository: Repository, situation: Situation): Promise<string> {
  makeKnown(repository);
  await holdRefusedPushes(agent, repository, situation);
  const sent = readSettings().replay === 'turn' ? await replay(repository) : [];
  const { verdicts } = await listQueue(repository);
  const line = [
    ...sent.map((one) => `${one.replace(/\.$/, '')}.`),
    ...(verdicts.length > 0 ? [waitingLine(verdicts)] : []),
  ].join(' ');
  if (agent.hooks?.tellPerson) return line;
  const keys = verdicts.map(({ entry, state }) => `${entry.file} ${entry.createdAt} ${state === 'failed'}`);
  if (isFirstTime(...keys)) notify(printable(`[${basename(repository.worktree)}] ${waitingLine(verdicts)}`));
  return line;
}
