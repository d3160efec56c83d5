// Control characters, and the invisible or direction-changing ones that make text read as something else.
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

export function escapeControls(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

/** Masks a URL's credential only where that is one plain word or two, so that nothing else can hide in its place. */
export function maskPasswords(text: string): string {
  return text
    .replace(/\b((?:https?|socks\w{0,2}):\/\/)[\w.~%+=-]+(?::[\w.~%+=-]*)?@/gi, '$1***@')
    .replace(/(:\/\/[\w.~%+=-]*):[\w.~%+=-]+@/g, '$1:***@');
}

/** Removes credentials from every URL in the text, whatever they hold. An ssh user name is no secret, and stays. */
export function redact(text: string): string {
  return text.replace(/\b((?:https?|socks\w{0,2}):\/\/)[^\s/]*@/gi, '$1').replace(/(:\/\/[^\s/:@]*):[^\s/]*@/g, '$1@');
}

/** Without the parts that say nothing. */
export const briefUrl = (url: string): string => url.replace(/^https:\/\/|(?<=:.*)(\.git|\/)$/g, '');

export function quoteForShell(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A command as a person would type it. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quoteForShell(word))).join(' ');
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

export function shortList(items: readonly string[], limit: number, separator = ', '): string {
  const shown = items.slice(0, limit).join(separator);
  return items.length > limit
    ? `${shown}${separator === ', ' ? ' ' : separator}and ${items.length - limit} more`
    : shown;
}

export function linesOf(text: string): string[] {
  return text.split(/\r?\n/).filter(Boolean);
}

/** The rest of the first line that starts with `prefix`. */
export function lineAfter(text: string, prefix: string): string | undefined {
  return linesOf(text)
    .find((line) => line.startsWith(prefix))
    ?.slice(prefix.length);
}

export function age(since: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(since)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / (24 * 60))} days ago`;
}

export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export const clipped = (text: string, limit: number): string =>
  text.length > limit ? `${text.slice(0, limit)}…` : text;

/** A field that a sandbox may have written, for a line that a model may read. Anything but one plain word is in quotes. */
export function quoted(text: string, limit = 160): string {
  const short = clipped(text, limit);
  return /^[\p{L}\p{N}_./@:+~=%#…-]+$/u.test(short) ? short : JSON.stringify(short);
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

/** One pattern that matches where any of these does, in any letter case. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}

/** Node turns a byte that is not UTF-8 into this character, so such text cannot be handed on as it was given. */
export const isGarbled = (text = ''): boolean => text.includes('\uFFFD');

/** As Windows tools save it. A reader of lines would find nothing in it, and not complain. */
export const isUtf16 = (text: string): boolean => text.includes('\0');
