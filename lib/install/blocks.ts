export interface BlockStyle {
  comment: 'hash' | 'html';
  /** `start` is just after any `#!` line, where an `exit` further down cannot skip it. */
  position: 'start' | 'end';
}

const BLOCK = /(?:# |<!-- )>>> rw-flush >>>[^]*?<<< rw-flush <<<(?: -->)?(?:\r?\n)?/;

export const hasBlock = (text: string): boolean => BLOCK.test(text);

export interface Insertion {
  text: string;
  /** What was put in front of a new block: a missing last newline, a blank line. */
  lead?: string;
}

/** Adds rw's marked block, or renews the one that is there. */
export function putBlock(text: string, body: readonly string[], { comment, position }: BlockStyle): Insertion {
  const marker = (words: string): string => (comment === 'hash' ? `# ${words}` : `<!-- ${words} -->`);
  // A shell reads a carriage return as part of the command, so only prose follows the file's line endings.
  const eol = comment === 'html' && text.includes('\r\n') ? '\r\n' : '\n';
  const block = [marker('>>> rw-flush >>>'), ...body, marker('<<< rw-flush <<<')].map((line) => line + eol).join('');
  if (hasBlock(text)) return { text: text.replace(BLOCK, () => block) };
  const at = position === 'end' ? text.length : (/^#![^\n]*\n?/.exec(text)?.[0].length ?? 0);
  const before = text.slice(0, at);
  const lead = before === '' ? '' : (before.endsWith('\n') ? '' : eol) + (position === 'end' ? eol : '');
  return { text: before + lead + block + text.slice(at), lead };
}

/** The inverse of `putBlock`. Where the user has written on after the block, their lines are not joined. */
export function takeBlock(text: string, lead = ''): string {
  const found = BLOCK.exec(text);
  if (!found) return text;
  const before = text.slice(0, found.index);
  const after = text.slice(found.index + found[0].length);
  const bare = before.endsWith(lead) ? before.slice(0, before.length - lead.length) : before;
  const needsNewline = after !== '' && bare !== '' && !bare.endsWith('\n');
  return bare + (needsNewline ? (/^\r?\n/.exec(lead)?.[0] ?? '') : '') + after;
}
