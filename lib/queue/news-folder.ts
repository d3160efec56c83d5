// Where the news lies. An agent's hook looks here after every command, so this loads little.

import { join } from 'node:path';
import { stateDir } from '../base/paths.js';
import { listFolder } from '../gate/look.js';

/** `hash` is the SHA-256 of the repository's git directory. */
export const newsFolder = (hash: string): string => join(stateDir(), 'news', hash.slice(0, 16));

/** Each starts with its time, so they sort from the oldest. */
export function newsIn(folder: string): string[] {
  return listFolder(folder)
    .filter((name) => /^\d+-.*\.json$/.test(name))
    .sort();
}
