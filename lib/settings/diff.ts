import { structuredPatch } from 'diff';
import type { Key } from './change.js';

/** A quoted string, a comment, or a bare word. */
const WORD = /"(?:\\.|[^"\\])*"|'[^']*'|(?:#|\/\/|\/\*).*|[^\s"'#[\]{},.:=]+/g;
const HARMLESS = ['true', 'false', 'read', 'write', 'deny', 'read-only', 'workspace-write', 'danger-full-access'];

/**
 * The changed lines alone, with "…" for each word in them that is no part of the change. A settings file may hold
 * tokens, and one may share a line with what rw edits.
 */
export function diffLines(before: string, after: string, changes: readonly { key: Key }[]): string[] {
  const own = changes.flatMap(({ key, ...value }) => [...key, ...Object.values(value)].map(String));
  const shown = new Set([...HARMLESS, ...own].flatMap((word) => [word, JSON.stringify(word), `'${word}'`]));
  const mask = (line: string): string =>
    line.replace(WORD, (word) => (shown.has(word) ? word : word.startsWith('"') ? '"…"' : '…'));
  // Such a line has only gained or lost a comma or a bracket.
  const isBystander = (line: string): boolean => {
    const words = line.match(WORD) ?? [];
    return words.length > 0 && !words.some((word) => shown.has(word));
  };
  return structuredPatch('', '', before, after, '', '', { context: 0 }).hunks.flatMap((hunk) => [
    `@@ line ${hunk.newStart} @@`,
    ...hunk.lines
      .filter((line) => !line.startsWith('\\') && !isBystander(line.slice(1)))
      .map((line) => line.charAt(0) + mask(line.slice(1).replace(/^\uFEFF|\r$/g, '')).replaceAll('\t', '  ')),
  ]);
}
