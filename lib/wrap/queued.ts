import { appendFileSync } from 'node:fs';
import { attempt, errorMessage, EXIT } from '../base/errors.js';
import type { GitConfig } from '../git/config.js';
import type { Repository } from '../git/repository.js';
import type { Entry, PushEntry } from '../queue/entry.js';
import { destinationHolds, explainHold, requestHolds } from '../queue/holds.js';
import { standingOf } from '../queue/standing.js';
import { summarize } from '../queue/summary.js';
import { readSettings, replaysAtPrompt } from '../user/settings.js';
import type { Ending } from './launch.js';

export const NEEDS_A_YES = 'It is held until the user runs rw-flush and says yes.';

export function queuedLine(entries: readonly Entry[]): string {
  const where = (entry: Entry): string => (entries.length > 1 && entry.kind === 'push' ? ` at ${entry.url}` : '');
  return `Queued as ${entries.map((entry) => `${entry.id}: ${summarize(entry)}${where(entry)}`).join(', and ')}.`;
}

/** What will become of these pushes, as far as can be told from inside. */
export function outlookOf(entries: readonly PushEntry[], repository: Repository, config: GitConfig): string {
  try {
    const standing = standingOf(repository, config);
    const [hold] = entries.flatMap((entry) => [
      ...destinationHolds(entry.url, standing),
      ...requestHolds(entry, entry.updates, standing),
    ]);
    if (hold) return `It is held until the user runs rw-flush and says yes: ${explainHold(hold)}.`;
    return replaysAtPrompt() ? "It replays in the user's next shell." : 'It replays when the user runs rw-flush.';
  } catch (error) {
    return `It waits for the user: ${errorMessage(error)}`;
  }
}

/** Inside `rw run` this is the file in which wrappers name each worktree where they queued something. */
export const runJournal = (): string | undefined => process.env.RW_RUN || undefined;

function noteInJournal(repository: Repository): void {
  const journal = runJournal();
  if (journal) attempt(() => appendFileSync(journal, `${repository.worktree}\0`));
}

export function endAsQueued(repository: Repository): Ending {
  noteInJournal(repository);
  return { code: runJournal() ? EXIT.ok : (attempt(readSettings)?.queuedExitCode ?? EXIT.queued), signal: null };
}
