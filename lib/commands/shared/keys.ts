import { printable, writeAll } from '../../gate/show.js';
import { exitAs } from '../../process/launch.js';

/** How long after a key an Enter, or the rest of a word, still belongs to it. */
const PAUSE_MS = 400;
const [CTRL_C, CTRL_D] = ['\x03', '\x04'];

let typedAhead = '';
let hasEnded = false;

/** Resolves once a whole answer is in `typedAhead`: one that ends in Enter, or after which the typing has stopped. */
function collect(): Promise<void> {
  const { stdin } = process;
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    function finish(): void {
      clearTimeout(timer);
      stdin.off('data', take).off('end', end).pause();
      resolve();
    }
    function end(): void {
      hasEnded = true;
      finish();
    }
    function take(chunk: Buffer | string): void {
      typedAhead += String(chunk);
      clearTimeout(timer);
      if (['\r', '\n', CTRL_C, CTRL_D].some((key) => typedAhead.includes(key))) finish();
      else if (typedAhead) timer = setTimeout(finish, PAUSE_MS);
    }
    stdin.on('data', take).on('end', end).resume();
    take('');
  });
}

/** Takes one key, with or without Enter. Resolves to it in lower case; to the empty string for Enter alone, and after Ctrl-D. */
export async function askForKey(question: string): Promise<string> {
  process.stdin.setRawMode(true);
  writeAll(2, `${printable(question)} `);
  if (!hasEnded) await collect();
  process.stdin.setRawMode(false);
  const [, answer = '', rest = ''] = /^([^\r\n]*)(?:\r\n?|\n)?(.*)$/s.exec(typedAhead) ?? [];
  typedAhead = rest;
  hasEnded ||= answer.includes(CTRL_D);
  writeAll(2, `${answer.replace(/\W/g, '')}\n`);
  if (answer.includes(CTRL_C)) exitAs({ code: null, signal: 'SIGINT' });
  return hasEnded ? '' : answer.trim().toLowerCase();
}

export const isYes = (answer: string): boolean => /^y(es)?$/.test(answer);
