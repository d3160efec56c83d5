import { debug, swallow } from '../base/debug.js';
import { attempt, errorMessage, EXIT, UserError } from '../base/errors.js';
import { fixLines } from '../diagnose/advice.js';
import { causeLine, isOnlyLikely } from '../diagnose/describe.js';
import type { Repository } from '../git/repository.js';
import { OPERATIONS } from '../operations/index.js';
import type { Blocked, Operation } from '../operations/types.js';
import type { Ending } from '../process/launch.js';
import { recordDenials } from '../queue/denials.js';
import type { Entry } from '../queue/entry.js';
import { readQueue } from '../queue/read.js';
import { enqueue } from '../queue/write.js';
import type { Verdict } from '../replay/judge.js';
import { listQueue } from '../replay/open.js';
import { refusalOf } from '../replay/refusals.js';
import { failureLines } from '../replay/wording.js';
import { explainHolds } from '../trust/holds.js';
import { noteInJournal, runJournal } from '../user/journal.js';
import { readSettings, replaysAtPrompt } from '../user/settings.js';
import { tellAgent } from './tell.js';

function outlookOf({ state, reason, holds, blocker, forecast }: Verdict): string {
  if (state === 'failed') return `Its last replay failed: ${reason}.`;
  if (forecast) return `But ${forecast}.`;
  if (state === 'ready')
    return replaysAtPrompt() ? "It replays in the user's next shell." : 'It replays when the user runs rw-flush.';
  if (holds.length === 0) return `It waits for ${blocker?.id}, which has not gone out.`;
  return `It is held until the user runs rw-flush and says yes: ${explainHolds(holds, 1)}.`;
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

/** Queues a blocked operation, and tells the agent. Undefined where nothing was queued. */
export async function queueBlocked(operation: Operation, blocked: Blocked): Promise<Ending | undefined> {
  const { repository, cause, otherwise } = blocked;
  const { notDone, now } = operation.words;
  const [why, fixes] = typeof cause === 'string' ? [cause, []] : [causeLine(cause), await fixLines(cause, now)];
  if (typeof cause !== 'string') recordDenials(repository, cause);
  let entries: Entry[] | undefined;
  try {
    if (!repository) throw new UserError('this folder is not in a git repository, where the queue lives');
    const drafts = await blocked.pin(repository);
    const { entries: after } = await readQueue(repository, OPERATIONS);
    const refusal = typeof cause === 'string' || !operation.hostOf ? undefined : await refusalOf(cause.findings);
    entries = drafts?.map((draft) => enqueue(repository, operation, draft, { after, refusal }));
  } catch (error) {
    const cure = otherwise ? ` ${otherwise.charAt(0).toUpperCase()}${otherwise.slice(1)}` : '';
    tellAgent(why, `${notDone}, and not queued: ${errorMessage(error)}.${cure}`, ...fixes);
    return undefined;
  }
  if (!entries) return void debug('not queued: the command has a fault of its own');
  const lines = await Promise.all([queuedLines(repository, operation, entries), blocked.remarks?.().catch(swallow)]);
  tellAgent(
    typeof cause === 'string' || isOnlyLikely(cause) ? why : `${why} The command itself is fine.`,
    ...lines.flatMap((some) => some ?? []),
    ...fixes,
  );
  return endAsQueued(repository);
}
