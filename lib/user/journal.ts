import { attempt } from '../base/errors.js';
import { readSmallText } from '../gate/read.js';
import { append } from '../gate/write.js';

/** Inside `rw run` this is the file in which wrappers name each worktree where they queued something. */
export const runJournal = (): string | undefined => process.env.RW_RUN || undefined;

export function noteInJournal(worktree: string): void {
  const journal = runJournal();
  if (journal) attempt(() => append(journal, `${worktree}\0`));
}

export function readJournal(journal: string): string[] {
  return (readSmallText(journal) ?? '').split('\0').filter(Boolean);
}
