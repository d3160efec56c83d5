import { appendFileSync, readFileSync } from 'node:fs';
import { attempt } from '../base/errors.js';

/** Inside `rw run` this is the file in which wrappers name each worktree where they queued something. */
export const runJournal = (): string | undefined => process.env.RW_RUN || undefined;

export function noteInJournal(worktree: string): void {
  const journal = runJournal();
  if (journal) attempt(() => appendFileSync(journal, `${worktree}\0`));
}

export function readJournal(journal: string): string[] {
  return attempt(() => readFileSync(journal, 'utf8').split('\0').filter(Boolean)) ?? [];
}
