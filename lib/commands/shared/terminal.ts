import { isatty } from 'node:tty';
import { hasAgentSign } from '../../agents/index.js';
import { EXIT, UserError } from '../../base/errors.js';
import { isGarbled } from '../../base/text.js';
import { printable } from '../../gate/show.js';
import { isHomeReadOnly } from '../../probe/files.js';

/** The only place where a yes counts. */
export function hasPersonAtTerminal(): boolean {
  return isatty(0) && isatty(2) && !hasAgentSign();
}

export function requireWritableHome(command: string): void {
  if (isHomeReadOnly())
    throw new UserError(`the home folder is read-only here, as in a sandbox. Run ${command} in a shell of your own.`);
}

export interface Spinner {
  show(text: string): void;
  clear(): void;
}

/** Shows nothing without a terminal. */
export async function makeSpinner(): Promise<Spinner> {
  if (!isatty(2) || !process.stderr.columns) return { show() {}, clear() {} };
  const { default: ora } = await import('ora');
  // ora would otherwise swallow what is typed ahead.
  const spinner = ora({
    discardStdin: false,
    isEnabled: process.env.TERM !== 'dumb',
    color: process.env.NO_COLOR ? false : 'cyan',
  });
  return { show: (text) => void spinner.start(printable(text)), clear: () => void spinner.stop() };
}

export function requireUtf8(argv: readonly string[], cure: string): void {
  if (argv.some(isGarbled))
    throw new UserError(`an argument is not UTF-8, which rw cannot hand on. ${cure}`, EXIT.usage);
}
