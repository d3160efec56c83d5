import { age, commandLine } from '../../base/text.js';
import type { Copy } from './store.js';

export const fetchCommand = (remote: string): string => commandLine(['rw', 'fetch', remote]);

export function copyLine(remote: string, copy: Copy | undefined): string {
  return copy
    ? `rw has a copy of ${remote}, made ${age(copy.fetchedAt)}: ${fetchCommand(remote)} reads it with no network.`
    : `rw has no copy of ${remote} yet.`;
}
