import { runningAgent } from '../agents/index.js';
import { debug, swallow } from '../base/debug.js';
import { attempt, errorMessage, EXIT, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { capitalized } from '../base/text.js';
import { fixLines } from '../diagnose/advice.js';
import { causeLine, isOnlyLikely } from '../diagnose/describe.js';
import { say } from '../gate/show.js';
import type { Repository } from '../git/repository.js';
import { whyNotFetched } from '../operations/fetch/wording.js';
import { OPERATIONS } from '../operations/index.js';
import { OwnFault, type Blocked, type Operation } from '../operations/types.js';
import type { Ending } from '../process/launch.js';
import { recordDenials } from '../queue/denials.js';
import type { Entry } from '../queue/entry.js';
import { takeNews } from '../queue/news.js';
import { readQueue } from '../queue/read.js';
import { enqueue } from '../queue/write.js';
import { wordCure, wordForecast } from '../reasons/cures.js';
import { explain } from '../reasons/index.js';
import type { Verdict } from '../replay/judge.js';
import { listQueue } from '../replay/open.js';
import { refusalOf } from '../replay/refusals.js';
import { failureLines, withFullStop } from '../replay/wording.js';
import { noteInJournal, runJournal } from '../user/journal.js';
import { readSettings, replaysAtPrompt } from '../user/settings.js';
import { noteTold, tellAgent, topicOf } from './tell.js';

/** When what is ready goes out. */
function whenReplayed(): string {
  if (!replaysAtPrompt()) return 'when the user runs rw-flush';
  const atTurnEnd = readSettings().replay === 'turn' && runningAgent()?.hooks !== undefined;
  return `${atTurnEnd ? 'when this turn ends, or else ' : ''}in the user's next shell`;
}

function outlookOf({ entry, state, reasons, next, holds, blocker, waitsElsewhere, forecast }: Verdict): string {
  if (state === 'failed')
    return `Its last replay failed: ${explain(reasons)}.${next ? ` Next: ${wordCure(next)}.` : ''}`;
  if (forecast)
    return `But ${wordForecast(forecast)}.${holds.length > 0 ? ` It is also held: ${explain(holds, 1)}.` : ''}`;
  if (state === 'ready') return `It replays ${whenReplayed()}.`;
  if (waitsElsewhere) return `It waits: ${explain(reasons)}.`;
  if (holds.length === 0) return `It waits for ${blocker?.id}, which has not gone out.`;
  // No prompt watches an untrusted repository, so the user must be told where it is.
  const place = holds.some(({ code }) => code === 'untrusted') ? ` in ${abbreviateHome(entry.worktree)}` : '';
  return `It is held until the user runs rw-flush${place} and says yes: ${explain(holds, 1)}.`;
}

/** What will become of a request for a fetch. No yes gets a held one served. */
async function requestOutlook(repository: Repository, entries: readonly Entry[]): Promise<string> {
  const { requests } = await listQueue(repository);
  const held = requests.find(({ entry, state }) => state !== 'ready' && entries.some(({ id }) => id === entry.id));
  if (held) return `It will not fetch one: ${whyNotFetched(held.holds)}.`;
  return `A fresh one is fetched ${whenReplayed()}; after that, run rw fetch.`;
}

/** For an agent with no hooks, this is where it hears what became of its earlier work. */
function newsLine(repository: Repository): string[] {
  const news = attempt(() => takeNews(repository, { omitsFailures: true })) ?? [];
  return news.length > 0 ? [`earlier: ${news.map(withFullStop).join(' ')}`] : [];
}

/** What will become of these entries, by the same judge as the replay's, and the news of any replay that failed. */
export async function queuedLines(
  repository: Repository,
  operation: Operation,
  entries: readonly Entry[],
): Promise<string[]> {
  const ids = entries.map(({ id }) => id);
  const line = (queued: readonly Entry[], outlook: string): string =>
    `${operation.words.notDone}. Queued as ${queued.map(({ id, summary }) => `${id}: ${summary}`).join(', and ')}. ${outlook}`;
  try {
    const { verdicts } = await listQueue(repository, ids);
    const own = verdicts.filter(({ entry }) => ids.includes(entry.id));
    // The worst outlook speaks for all.
    const worst = own.find(({ state, forecast }) => state !== 'ready' || forecast) ?? own[0];
    const others = failureLines(verdicts.filter((verdict) => !own.includes(verdict))).slice(0, 1);
    return [
      worst
        ? line(
            own.map(({ entry }) => entry),
            outlookOf(worst),
          )
        : line(entries, 'See rw status.'),
      ...others,
    ];
  } catch (error) {
    return [line(entries, `It waits for the user: ${errorMessage(error)}`)];
  }
}

export function endAsQueued(repository: Repository): Ending {
  noteInJournal(repository.worktree);
  return { code: runJournal() ? EXIT.ok : (attempt(readSettings)?.queuedExitCode ?? EXIT.queued), signal: null };
}

/** Queues a blocked operation, and tells the agent. Undefined where the command is to fail as it did. */
export async function queueBlocked(operation: Operation, blocked: Blocked): Promise<Ending | undefined> {
  const { repository, cause, otherwise } = blocked;
  const { notDone } = operation.words;
  const why = typeof cause === 'string' ? cause : causeLine(cause);
  const topics = typeof cause === 'string' ? [] : cause.findings.map(topicOf);
  async function tellWithFixes(...lines: string[]): Promise<void> {
    const fixes = typeof cause === 'string' ? [] : await fixLines(cause, blocked.now ?? operation.words.now, lines);
    noteTold(topics);
    tellAgent(...lines, ...fixes);
  }
  // Pinning waits for git, and rw's own files are seen to meanwhile.
  const pinning = repository && blocked.pin(repository);
  if (typeof cause !== 'string') recordDenials(repository, cause);
  let entries: Entry[] | undefined;
  try {
    if (!repository) throw new UserError('this folder is not in a git repository, where the queue lives');
    const [drafts, { entries: after }] = await Promise.all([pinning, readQueue(repository, OPERATIONS)]);
    const refusal = typeof cause === 'string' || !operation.hostOf ? undefined : await refusalOf(cause.findings);
    entries = drafts?.map((draft) => enqueue(repository, operation, draft, { after, refusal }));
  } catch (error) {
    // No permission would get it out, so none is named.
    if (error instanceof OwnFault) {
      noteTold(topics);
      return void tellAgent(`${notDone}, and not queued: ${error.message}. The network would not help.`);
    }
    const cure = otherwise ? ` ${capitalized(otherwise)}` : '';
    await tellWithFixes(why, `${notDone}, and not queued: ${errorMessage(error)}.${cure}`);
    return undefined;
  }
  if (!entries) return void debug('not queued: the command has a fault of its own');
  if (operation.isRequest) {
    const parts = await Promise.all([blocked.remarks?.(), requestOutlook(repository, entries)]);
    return void (await tellWithFixes(why, [`${notDone}.`, ...parts.flat()].join(' ')));
  }
  const lines = await Promise.all([queuedLines(repository, operation, entries), blocked.remarks?.().catch(swallow)]);
  say(...newsLine(repository));
  await tellWithFixes(
    typeof cause === 'string' || isOnlyLikely(cause) ? why : `${why} The command itself is fine.`,
    ...lines.flatMap((some) => some ?? []),
  );
  return endAsQueued(repository);
}
