import { age, commandLine } from '../../base/text.js';
import type { Copy } from './store.js';

export const fetchCommand = (remote: string): string => commandLine(['rw', 'fetch', remote]);

/** Gemini CLI lets a line write to the git directory only if it runs git too. */
export const readCommand = (remote: string): string => `${fetchCommand(remote)} && git status -sb`;

export function copyLine(remote: string, copy: Copy | undefined): string {
  return copy
    ? `rw has a copy of ${remote}, made ${age(copy.fetchedAt)}: ${readCommand(remote)} reads it here.`
    : `rw has no copy of ${remote} yet.`;
}
