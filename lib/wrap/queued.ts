import { join } from 'node:path';
import { runningAgent } from '../agents/index.js';
import { TOOL_NAME } from '../agents/question.js';
import { debug, swallow } from '../base/debug.js';
import { attempt, errorMessage, EXIT, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { capitalized, quoted } from '../base/text.js';
import { fixLines } from '../diagnose/advice.js';
import { causeLine, isOnlyLikely } from '../diagnose/describe.js';
import type { Asking } from '../diagnose/now.js';
import { fetchKind, isRequest } from '../fetch/request.js';
import { whyNotFetched } from '../fetch/wording.js';
import { realPath } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { say } from '../gate/show.js';
import type { Repository } from '../git/repository.js';
import { KINDS } from '../operations/index.js';
import { OwnFault, type Blocked, type Queueable } from '../operations/types.js';
import type { Ending } from '../process/launch.js';
import { recordDenials } from '../queue/denials.js';
import type { Entry } from '../queue/entry.js';
import { takeNews } from '../queue/news.js';
import { readQueue } from '../queue/read.js';
import { currentSessions } from '../queue/sessions.js';
import { enqueue } from '../queue/write.js';
import { wordCure, wordForecast, wordProviso } from '../reasons/cures.js';
import { isAboutSecret, rulesOutAsking } from '../reasons/holds.js';
import { explain } from '../reasons/index.js';
import type { Verdict } from '../replay/judge.js';
import { listQueue } from '../replay/open.js';
import { refusalOf } from '../replay/refusals.js';
import { failureLines, verdictLines, withFullStop } from '../replay/wording.js';
import { noteInJournal, runJournal } from '../user/journal.js';
import { readSettings, replaysAtPrompt } from '../user/settings.js';
import { mayBeInScript } from './in-script.js';
import { noteTold, tellAgent, topicOf } from './tell.js';

function isAskedAtTurnEnd(): boolean {
  const agent = runningAgent();
  return (
    agent?.question !== undefined &&
    readSettings().askInAgent &&
    Boolean(readSmallText(realPath(join(agent.home(process.env), agent.hooks.userFile)))?.includes(TOOL_NAME))
  );
}

/** When what is ready goes out. */
function whenReplayed(): string {
  if (!replaysAtPrompt()) return 'when the user runs rw-flush';
  const atTurnEnd = readSettings().replay === 'turn' && runningAgent()?.hooks !== undefined;
  return `${atTurnEnd ? 'when this turn ends, or else ' : ''}in the user's next shell`;
}

function whatHappensNext({
  entry,
  state,
  reasons,
  next,
  holds,
  blocker,
  waitsElsewhere,
  forecast,
  proviso,
}: Verdict): string {
  if (state === 'failed')
    return `Its last replay failed: ${explain(reasons)}.${next ? ` Next: ${wordCure(next)}.` : ''}`;
  if (forecast)
    return `But ${wordForecast(forecast)}.${holds.length > 0 ? ` It is also held: ${explain(holds, 1)}.` : ''}`;
  if (state === 'ready') return `It replays ${whenReplayed()}${proviso ? `, unless ${wordProviso(proviso)}` : ''}.`;
  if (waitsElsewhere) return `It waits: ${explain(reasons)}.`;
  if (holds.length === 0) return `It waits for ${blocker?.id}, which has not gone out.`;
  // No prompt watches an untrusted repository, so the user must be told where it is.
  const place = holds.some(({ code }) => code === 'untrusted') ? ` in ${quoted(abbreviateHome(entry.worktree))}` : '';
  const secrets = holds.filter(isAboutSecret);
  return `It is held until the user ${isAskedAtTurnEnd() ? `says yes, when this turn ends or in rw-flush${place}` : `runs rw-flush${place} and says yes`}: ${secrets.length > 0 ? explain(secrets) : explain(holds, 1)}.`;
}

/** The one thing to do, where that is not to ask for the permission. Empty if that has been said. */
function insteadOfAsking({ next, holds, forecast }: Verdict): string[] | undefined {
  if (next?.code === 'remove-secret' || next?.code === 'tag-again') return [`${wordCure(next)}.`];
  if (holds.some(rulesOutAsking)) return ['do not try another way: tell the user, and carry on.'];
  return forecast && [];
}

/** What will become of a request for a fetch. No yes gets a held one served. */
async function whatHappensToRequest(repository: Repository, entries: readonly Entry[]): Promise<string> {
  const { requests } = await listQueue(repository);
  const held = requests.find(({ entry, state }) => state !== 'ready' && entries.some(({ id }) => id === entry.id));
  if (held) return `It will not fetch one: ${whyNotFetched(held.holds)}.`;
  return `A fresh one is fetched ${whenReplayed()}; after that, run rw fetch.`;
}

/** For an agent with no hooks, this is where it hears what became of its earlier work. */
function newsLine(repository: Repository, omitsFailures = true): string[] {
  const news = attempt(() => takeNews(repository, { omitsFailures })) ?? [];
  return news.length > 0 ? [`earlier: ${news.map(withFullStop).join(' ')}`] : [];
}

/** What will become of these entries, by the same judge as the replay's, and the news of any replay that failed. */
export async function describeQueued(
  repository: Repository,
  operation: Queueable,
  entries: readonly Entry[],
): Promise<{ lines: string[]; instead?: string[] }> {
  const ids = entries.map(({ id }) => id);
  const line = (queued: readonly Entry[], nextStep: string): string =>
    `${operation.words.notDone}. Queued as ${queued.map(({ id, summary }) => `${id}: ${summary}`).join(', and ')}. ${nextStep}`;
  try {
    const { verdicts } = await listQueue(repository, ids);
    const own = verdicts.filter(({ entry }) => ids.includes(entry.id));
    const others = verdicts.filter((verdict) => !own.includes(verdict));
    // Report on the entry that stands worst.
    const worst = own.find(({ state, forecast }) => state !== 'ready' || forecast) ?? own[0];
    const stranded = others.filter(
      ({ entry, next }) => next?.code === 'tag-again' && entry.worktree === repository.worktree,
    );
    const first = worst
      ? line(
          own.map(({ entry }) => entry),
          whatHappensNext(worst),
        )
      : line(entries, 'See rw status.');
    const more = [...failureLines(others), ...stranded.flatMap(verdictLines)].slice(0, 1);
    return { lines: [first, ...more], instead: worst && insteadOfAsking(worst) };
  } catch (error) {
    return { lines: [line(entries, `It waits for the user: ${errorMessage(error)}`)] };
  }
}

async function scriptLine(): Promise<string[]> {
  const stops =
    !runJournal() && attempt(readSettings)?.queuedExitCode !== EXIT.ok && (await mayBeInScript(process.env));
  return stops ? ['a script that stops at this exit code runs on under rw run -- SCRIPT.'] : [];
}

export function endAsQueued(repository: Repository): Ending {
  noteInJournal(repository.worktree);
  return { code: runJournal() ? EXIT.ok : (attempt(readSettings)?.queuedExitCode ?? EXIT.queued), signal: null };
}

/** Queues a blocked operation, and tells the agent. Undefined where the command is to fail as it did. */
export async function queueBlocked(operation: Queueable, blocked: Blocked): Promise<Ending | undefined> {
  const { repository, cause, otherwise } = blocked;
  const { notDone } = operation.words;
  const why = typeof cause === 'string' ? cause : causeLine(cause);
  const topics = typeof cause === 'string' ? [] : cause.findings.map(topicOf);
  const now = blocked.now ?? operation.words.now;
  async function tellWithFixes(lines: string[], asking: Asking = { goal: now }): Promise<void> {
    const fixes = typeof cause === 'string' ? [] : await fixLines(cause, asking, lines);
    noteTold(topics);
    tellAgent(...lines, ...fixes);
  }
  // Pinning waits for git, so the denials are recorded and the queue is read meanwhile.
  const pinning = repository && blocked.pin(repository);
  if (typeof cause !== 'string') recordDenials(repository, cause);
  let entries: Entry[] | undefined;
  try {
    if (!repository) throw new UserError('this folder is not in a git repository, where the queue lives');
    const [drafts, { entries: after }] = await Promise.all([pinning, readQueue(repository, KINDS)]);
    const refusal = typeof cause === 'string' || !operation.hostOf ? undefined : await refusalOf(cause.findings);
    // The session is recorded to learn of a no, which matters only for what could go out unasked.
    const sessions = operation.hostOf && operation.name !== fetchKind.name ? currentSessions(repository.worktree) : [];
    entries = drafts?.map((draft) => enqueue(repository, operation, draft, { after, refusal, sessions }));
  } catch (error) {
    // No permission would get it out, so none is named.
    if (error instanceof OwnFault) {
      noteTold(topics);
      return void tellAgent(`${notDone}, and not queued: ${error.message}. The network would not help.`);
    }
    const cure = otherwise ? ` ${capitalized(otherwise)}` : '';
    await tellWithFixes([why, `${notDone}, and not queued: ${errorMessage(error)}.${cure}`]);
    return undefined;
  }
  if (!entries) return void debug('not queued: the command has a fault of its own');
  if (entries.some(isRequest)) {
    const parts = await Promise.all([blocked.remarks?.(), whatHappensToRequest(repository, entries)]);
    return void (await tellWithFixes([why, [`${notDone}.`, ...parts.flat()].join(' ')]));
  }
  if (operation.isRunAgain) {
    const queued = entries.map(({ id, summary }) => `${id}: ${summary}`).join(', and ');
    const next = `${isAskedAtTurnEnd() ? 'End your turn, so that the user can say yes, here or in rw-flush' : 'Ask the user to run rw-flush and say yes'}. When you hear that it is done, run the same command again.`;
    say(...newsLine(repository, false));
    return void (await tellWithFixes([
      why,
      `${notDone}. Queued as ${queued}. ${next}`,
      ...((await blocked.remarks?.()) ?? []),
    ]));
  }
  const [{ lines, instead }, remarks = [], inScript] = await Promise.all([
    describeQueued(repository, operation, entries),
    blocked.remarks?.().catch(swallow),
    scriptLine(),
  ]);
  say(...newsLine(repository));
  const said = [
    typeof cause === 'string' || isOnlyLikely(cause) ? why : `${why} The command itself is fine.`,
    ...lines,
    ...remarks,
    ...inScript,
  ];
  if (instead) {
    noteTold(topics);
    tellAgent(...said, ...instead);
  } else
    await tellWithFixes(said, { goal: `tell the user, and carry on. Only if they ask you ${now}`, isQueued: true });
  return endAsQueued(repository);
}
