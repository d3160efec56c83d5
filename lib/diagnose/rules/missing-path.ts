import { isWithin } from '../../base/paths.js';
import { anyOf } from '../../base/text.js';
import { cacheDetail, pathIn } from '../extract.js';
import type { Rule } from '../types.js';

const MISSING = anyOf(
  /no such file|\bENOENT\b|not found|(?:does not|doesn't) exist|(?:cannot|can't|could not|couldn't) find/,
  /not a git repository: |FileNotFound|NoSuchFile/,
);
/** The path stands before the words, and may hold blanks. */
const BEFORE_WORDS = /(?:^|: )(\/(?:[^\s:]| (?![/(-])){1,400}?): (?:(?:command )?not found|no such file)/i;
/** Cursor points the caches of many tools here, where nothing that the user has installed is. */
const REDIRECTED = /\/cursor-sandbox-cache\//;

/** Denials that show as "no such file": a recursive mkdir on a read-only mount, and a path that is hidden or redirected. */
export const missingPath: Rule = {
  triggers: [
    ...['no such file', 'ENOENT', 'not found', 'not exist', "n't exist", 'not find', "n't find"],
    ...['git repository: ', 'FileNotFound', 'NoSuchFile', 'cursor-sandbox-cache'],
  ],
  match(line, { home, before }) {
    const isMissing = MISSING.test(line) || (REDIRECTED.test(line) && MISSING.test(before.join()));
    const path = isMissing ? ([...line.matchAll(new RegExp(BEFORE_WORDS, 'gi'))].at(-1)?.[1] ?? pathIn(line)) : null;
    if (path === null || /bad interpreter|required file/.test(line)) return undefined;
    if (REDIRECTED.test(path)) return { capability: 'read', resource: path, detail: 'redirected', wording: 'refusal' };
    if (!/\bmkdir\b/.test(line))
      return /^~?\//.test(path)
        ? { capability: 'read', resource: path, detail: 'hidden', wording: 'ordinary' }
        : undefined;
    // Without -p the shell's mkdir fails so anywhere.
    const isRecursive = /ENOENT/.test(line) && (isWithin(path, home) || /^\/(?:home|Users)\//.test(path));
    const wording = isRecursive ? 'refusal' : 'ordinary';
    return { capability: 'write', resource: path, detail: cacheDetail(path), isFolder: true, wording };
  },
};
