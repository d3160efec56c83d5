import { basename } from 'node:path';
import type { HookEvents } from '../agents/events.js';
import type { Agent, Situation } from '../agents/types.js';
import { attempt } from '../base/errors.js';
import { stateDir } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { mayAccess, W_OK } from '../gate/look.js';
import { printable } from '../gate/show.js';
import type { Repository } from '../git/repository.js';
import { hasQueueFiles } from '../queue/places.js';
import { needsTerminal, wordCure } from '../reasons/cures.js';
import { explain } from '../reasons/index.js';
import { replayInBackground } from '../replay/background.js';
import type { Verdict } from '../replay/judge.js';
import { listQueue } from '../replay/open.js';
import { asSentences, promptLine, takeReports } from '../replay/reports.js';
import { withSubmodules } from '../replay/repositories.js';
import { makeKnown } from '../replay/stored-verdicts.js';
import { withFullStop } from '../replay/wording.js';
import { notify } from '../user/notify.js';
import { isFirstTime } from '../user/said.js';
import { readSettings, replaysAtPrompt } from '../user/settings.js';
import { holdRefusedPushes } from './refusals.js';

const summariesOf = (verdicts: readonly Verdict[]): string =>
  shortList(
    verdicts.map(({ entry }) => entry.summary),
    3,
    '; ',
  );

function nextStep(verdicts: readonly Verdict[]): string {
  const worst = verdicts.find(({ state }) => state === 'failed') ?? verdicts.find(({ state }) => state !== 'ready');
  if (!worst) return replaysAtPrompt() ? 'Open a new terminal, or run rw-flush in one.' : 'Run rw-flush in a terminal.';
  const { entry, state, reasons, next } = worst;
  const cure = next ? ` ${needsTerminal(next) ? 'In a terminal' : 'Next'}: ${wordCure(next)}.` : '';
  return `${entry.id} ${state === 'failed' ? 'FAILED' : 'is held'}: ${explain(reasons)}.${cure}`;
}

/** What the person is told, on a repository that has a queue. `ask` may send more of it first. */
export async function atTurnEnd(
  agent: Agent,
  events: HookEvents,
  repository: Repository,
  situation: Situation,
  ask?: () => Promise<string[]>,
): Promise<string[]> {
  // Copilot CLI runs its hooks inside its sandbox, where rw's own folders are read-only.
  attempt(() => makeKnown(repository));
  const queues = withSubmodules([repository]).filter(hasQueueFiles);
  for (const one of queues) await holdRefusedPushes(agent, one, situation);
  // A slow replay carries on, and reports in a notification and at the next prompt.
  const owner = String(process.pid);
  const replays = readSettings().replay === 'turn' && mayAccess(stateDir(), W_OK);
  const isSlow = replays && !(await replayInBackground('turn', owner, [repository.worktree]));
  const agreed = (await ask?.()) ?? [];
  const reports = replays ? takeReports(owner, { orphans: false }) : [];
  const sent = reports.flatMap(({ lines }) => lines);
  const isUnderWay = isSlow && !reports.some(({ waiting = [] }) => waiting.length > 0);
  const verdicts = (await Promise.all(queues.map((one) => listQueue(one)))).flatMap((listing) => listing.verdicts);
  const sending = verdicts.filter(({ state }) => isUnderWay && state === 'ready');
  const waiting = verdicts.filter((verdict) => !sending.includes(verdict));
  const notSent = waiting.length > 0 ? `NOT sent yet: ${summariesOf(waiting)}. ${nextStep(waiting)}` : '';
  if (!events.tellPerson) {
    const isNew = isFirstTime(
      ...waiting.map(({ entry, state }) => `${entry.file} ${entry.createdAt} ${state === 'failed'}`),
    );
    const news = [
      asSentences(sent.slice(0, 3)),
      isNew && `In ${basename(repository.worktree)}, some work is ${notSent}`,
    ];
    if (news.some(Boolean)) notify(printable(news.filter(Boolean).join(' ')));
  }
  const stillSending = `Still sending ${summariesOf(sending)}. Your next prompt will say how it went, and so will rw log.`;
  const done = [...sent.map(promptLine), ...agreed].map(withFullStop);
  return [...done, ...(sending.length > 0 ? [stillSending] : []), ...(notSent ? [notSent] : [])];
}
