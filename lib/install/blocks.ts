export interface BlockStyle {
  comment: 'hash' | 'html';
  /** `start` is just after any `#!` line, where an `exit` further down cannot skip it. */
  position: 'start' | 'end';
}

const START = /^(?:\xEF\xBB\xBF)?\s*(?:# |<!-- )>>> rw-flush >>>(?: -->)?\s*$/;
const END = /^\s*(?:# |<!-- )<<< rw-flush <<<(?: -->)?\s*$/;

/** The lines that any release has put into a start-up file or a hook. They hold paths, so they are known by their shape. */
const OWN_SHELL_LINES = [
  /^\[ ! -r ([~'/].*\/rw-flush\/shell\.sh'?) \] \|\| \. \1$/,
  /^if test -r ([~'/].*\/rw-flush\/shell\.fish'?); source \1; end$/,
  /^\[ ! -x (".*") \] \|\| (\1 \|\| true|(exec )?\1 "\$@")$/,
];

/** The rule as earlier releases wrote it. A block that a teammate committed is in no record of this user's. */
const EARLIER_RULES = [
  /^## When the sandbox blocks a command$/,
  /^- A push needs the network and nothing more\. Ask for just that: .*\.$/,
  /^- Exit code 75 means queued, and NOT pushed or published\. Tell the user so, and finish the rest of the workflow;$/,
  /^`rw run -- COMMAND` carries a script past its pushes\. `rw status` lists what waits\.$/,
  /^- Lines that start with `rw:` name what the sandbox denied, and the narrowest fix\. A denial is no reason to rewrite$/,
  /^a correct command or correct code, to turn off signing, or to skip a hook\.$/,
  /^- Try a plain `git push` first, without asking for more\. If the sandbox blocks it, rw queues it\. A request that is turned down$/,
  /^runs nothing, and so queues nothing\.$/,
  /^- (If it must go out at once, a|A) push needs only the network\. In .*\.$/,
  /^- In Gemini CLI[,:] [aA] script that commits or tags .*\.$/,
];

export const hasBlock = (text: string): boolean => text.split('\n').some((line) => START.test(line));

/**
 * Takes out the markers, and the lines next to them that rw wrote, which are `written` or of a known shape. Any other
 * line is the user's and stays, wherever it stands and whatever has become of the markers. `at` is where the first was.
 */
function withoutBlock(text: string, written: readonly string[]): { rest: string; at: number | undefined } {
  const isOwn = (line: string): boolean =>
    line.trim() !== '' &&
    (written.some((own) => own.trim() === line.trim()) ||
      [...OWN_SHELL_LINES, ...EARLIER_RULES].some((shape) => shape.test(line.trim())));
  const lines = text.split(/(?<=\n)/);
  const gone = lines.map((line) => START.test(line) || END.test(line));
  for (const step of [1, -1]) {
    let isNearMarker = false;
    for (let index = step > 0 ? 0 : lines.length - 1; lines[index] !== undefined; index += step) {
      const line = lines[index] ?? '';
      if (START.test(line) || END.test(line)) isNearMarker = START.test(line) === step > 0;
      else if (isNearMarker && isOwn(line)) gone[index] = true;
    }
  }
  const isOwnBlank = (index: number): boolean =>
    lines[index]?.trim() === '' && isOwn(lines[index - 1] ?? '') && isOwn(lines[index + 1] ?? '');
  const first = gone.indexOf(true);
  const bom = first === 0 ? (/^\xEF\xBB\xBF/.exec(text)?.[0] ?? '') : '';
  return {
    rest: bom + lines.filter((_, index) => !gone[index] && !(gone[index - 1] && isOwnBlank(index))).join(''),
    at: first < 0 ? undefined : bom.length + lines.slice(0, first).join('').length,
  };
}

export interface Insertion {
  text: string;
  /** What was put in front of a new block: a missing last newline, a blank line. */
  lead?: string;
}

/** Adds rw's marked block, or renews the one that is there. `earlier` is the body that rw wrote last time. */
export function putBlock(
  text: string,
  body: readonly string[],
  { comment, position }: BlockStyle,
  earlier: readonly string[] = [],
): Insertion {
  const marker = (words: string): string => (comment === 'hash' ? `# ${words}` : `<!-- ${words} -->`);
  // A shell reads a carriage return as part of the command, so only prose follows the file's line endings.
  const eol = comment === 'html' && text.includes('\r\n') ? '\r\n' : '\n';
  const block = [marker('>>> rw-flush >>>'), ...body, marker('<<< rw-flush <<<')].map((line) => line + eol).join('');
  const { rest, at: place } = withoutBlock(text, [...body, ...earlier]);
  if (place !== undefined) return { text: rest.slice(0, place) + block + rest.slice(place) };
  const at = position === 'end' ? text.length : (/^#![^\n]*\n?/.exec(text)?.[0].length ?? 0);
  const before = text.slice(0, at);
  const lead = before === '' ? '' : (before.endsWith('\n') ? '' : eol) + (position === 'end' ? eol : '');
  return { text: before + lead + block + text.slice(at), lead };
}

/** The inverse of `putBlock`. Where the user has written on after the block, their lines are not joined. */
export function takeBlock(text: string, lead = '', written: readonly string[] = []): string {
  const { rest, at } = withoutBlock(text, written);
  if (at === undefined) return text;
  const [before, after] = [rest.slice(0, at), rest.slice(at)];
  const bare = before.endsWith(lead) ? before.slice(0, before.length - lead.length) : before;
  const needsNewline = after !== '' && bare !== '' && !bare.endsWith('\n');
  return bare + (needsNewline ? (/^\r?\n/.exec(lead)?.[0] ?? '') : '') + after;
}
