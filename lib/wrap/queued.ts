import { debug, swallow } from '../base/debug.js';
import { attempt, errorMessage, EXIT, UserError } from '../base/errors.js';
import { say } from '../base/output.js';
import { causeLine, fixLines } from '../diagnose/advice.js';
import type { Repository } from '../git/repository.js';
import type { Blocked, Operation } from '../operations/types.js';
import type { Ending } from '../process/launch.js';
import { recordDenials } from '../queue/denials.js';
import type { Entry } from '../queue/entry.js';
import { enqueue } from '../queue/write.js';
import type { Verdict } from '../replay/judge.js';
import { listQueue } from '../replay/open.js';
import { explainHolds } from '../trust/holds.js';
import { noteInJournal, runJournal } from '../user/journal.js';
import { readSettings, replaysAtPrompt } from '../user/settings.js';

function outlookOf({ state, reason, holds, blocker }: Verdict): string {
  if (state === 'ready')
    return replaysAtPrompt() ? "It replays in the user's next shell." : 'It replays when the user runs rw-flush.';
  if (state === 'failed') return `Its last replay failed: ${reason}.`;
  if (holds.length === 0) return `It waits for ${blocker?.id}, which has not gone out.`;
  return `It is held until the user runs rw-flush and says yes: ${explainHolds(holds, 1)}.`;
}

/** What will become of these entries, by the same judge as the replay's. The worst outlook speaks for all. */
async function outlookFor(repository: Repository, entries: readonly Entry[]): Promise<string> {
  try {
    const verdicts = (await listQueue(repository)).verdicts.filter(({ entry }) =>
      entries.some(({ id }) => id === entry.id),
    );
    const verdict = verdicts.find(({ state }) => state !== 'ready') ?? verdicts[0];
    return verdict ? outlookOf(verdict) : 'See rw status.';
  } catch (error) {
    return `It waits for the user: ${errorMessage(error)}`;
  }
}

export async function queuedLine(
  repository: Repository,
  operation: Operation,
  entries: readonly Entry[],
): Promise<string> {
  const names = entries.map(({ id, summary }) => `${id}: ${summary}`).join(', and ');
  return `${operation.words.notDone}. Queued as ${names}. ${await outlookFor(repository, entries)}`;
}

export function endAsQueued(repository: Repository): Ending {
  noteInJournal(repository.worktree);
  return { code: runJournal() ? EXIT.ok : (attempt(readSettings)?.queuedExitCode ?? EXIT.queued), signal: null };
}

/** Queues a blocked operation, and tells the agent. Undefined where nothing was queued. */
export async function queueBlocked(operation: Operation, blocked: Blocked): Promise<Ending | undefined> {
  const { repository, cause, otherwise } = blocked;
  const { notDone, now } = operation.words;
  const [why, fixes] = typeof cause === 'string' ? [cause, []] : [causeLine(cause), fixLines(cause, now)];
  if (typeof cause !== 'string') recordDenials(repository, cause);
  let entries: Entry[] | undefined;
  try {
    if (!repository) throw new UserError('this folder is not in a git repository, where the queue lives');
    entries = (await blocked.pin(repository))?.map((draft) => enqueue(repository, operation, draft));
  } catch (error) {
    const cure = otherwise ? ` ${otherwise.charAt(0).toUpperCase()}${otherwise.slice(1)}` : '';
    say(why, `${notDone}, and not queued: ${errorMessage(error)}.${cure}`, ...fixes);
    return undefined;
  }
  if (!entries) return void debug('not queued: the command has a fault of its own');
  say(
    typeof cause === 'string' ? why : `${why} The command itself is fine.`,
    await queuedLine(repository, operation, entries),
    ...((await blocked.remarks?.().catch(swallow)) ?? []),
    ...fixes,
  );
  return endAsQueued(repository);
}
