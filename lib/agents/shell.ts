// An agent's command line, split into the programs that it runs. Nothing is evaluated.

import { homedir } from 'node:os';
import { parse } from 'shell-quote';
import { attempt } from '../base/errors.js';

/** Of a longer command only this much is looked at. */
const LENGTH_LIMIT = 20_000;
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1(.*)\n(?:.*\n)*?\s*\2(?=\n|$)/g;
const KEYWORDS = /^(if|then|else|elif|fi|while|until|do|done|\{|\}|!|\$)$/;
/** Programs that only start the one named after their own options. */
const STARTERS = /^(timeout|time|nice|nohup|stdbuf|command|exec)$/;

export interface Step {
  /** Without the variables and the starters before the program. */
  words: string[];
  setsVariables: boolean;
  /** What ends it: `|`, `&&`, `;` and so on. Empty for the last. */
  joint: string;
  isPipedInto: boolean;
  isRedirected: boolean;
  /** The files that it writes to by `>`, `>>`, `2>` or `&>`. */
  outputs: string[];
  /** The one of them that gets its errors, if that starts empty. */
  errorFile?: string;
}

function tokensOf(command: string): (string | { op: string })[] {
  const text = command
    .slice(0, LENGTH_LIMIT)
    .replace(HERE_DOCUMENT, '< -$3')
    .replaceAll('\\\n', ' ')
    .replace(/(^|\s)#[^\n'"]*$|^\s*#.*$/gm, '')
    .replace(/(\||&&)\s*\n/g, '$1 ')
    .replaceAll('\n', ' ; ')
    .replace(/(?<=\s)(2|&)>(?![>&])/g, '> "\0" ')
    .replace(/(?<=\s)(2|&)>>/g, '>>')
    .replace(/(?<=\s)\d?>&\d/g, (words) => (words === '2>&1' ? '>& 1' : '>& 2'));
  const tokens = attempt(() => parse(text, (name) => (name === 'HOME' ? homedir() : `$${name}`))) ?? ['sh'];
  return tokens.flatMap((token) => {
    if (typeof token === 'string') return token;
    return 'pattern' in token ? token.pattern : 'op' in token ? { op: token.op } : [];
  });
}

function withoutStarters(words: string[]): string[] {
  if (KEYWORDS.test(words[0] ?? '')) return withoutStarters(words.slice(1));
  if (!STARTERS.test(words[0] ?? '')) return words;
  const program = words.findIndex((word, index) => index > 0 && !/^[-\d]/.test(word));
  return program < 0 ? words : withoutStarters(words.slice(program));
}

export function stepsOf(command: string): Step[] {
  const steps: Step[] = [];
  const begin = (isPipedInto: boolean): Step => ({
    words: [],
    setsVariables: false,
    joint: '',
    isPipedInto,
    isRedirected: false,
    outputs: [],
  });
  const tokens = tokensOf(command).reverse();
  let step = begin(false);
  let emptied: string | undefined;
  for (let token = tokens.pop(); token !== undefined; token = tokens.pop()) {
    if (typeof token === 'string') {
      if (step.words.length === 0 && /^\w+=/.test(token)) step.setsVariables = true;
      else step.words = withoutStarters([...step.words.slice(0, 200), token]);
    } else if (/^[<>][<>&]*$/.test(token.op)) {
      const takesErrors = tokens.at(-1) === '\0' && Boolean(tokens.pop());
      const target = String(tokens.pop());
      step.isRedirected = true;
      if (token.op === '>' || token.op === '>>') step.outputs.push(target);
      if (token.op === '>') emptied = target;
      if (takesErrors || (token.op === '>&' && target === '1')) step.errorFile = emptied;
    } else {
      // What ends a group ends its last step.
      const ended = step.words.length > 0 ? step : steps.at(-1);
      if (ended && !/[()]/.test(token.op) && (ended === step || /^;?$/.test(ended.joint))) ended.joint = token.op;
      if (ended === step) steps.push(step);
      [step, emptied] = [begin(token.op === '|' || token.op === '|&'), undefined];
    }
  }
  return step.words.length > 0 ? [...steps, step] : steps;
}
