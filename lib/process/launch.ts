import { constants } from 'node:os';

/** A command line of a named tool. */
export interface Command {
  tool: string;
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** What rw adds to a command before it runs. */
export interface Additions {
  /** In turn: `insert` goes in after the first `at` arguments, in place of the next one if `replaces` is set. */
  edits?: { at: number; insert: string[]; replaces?: boolean }[];
  env?: Record<string, string>;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export const hasFailed = ({ code, signal }: Ending): boolean => code !== 0 && signal === null;

/** Ends this process as the tool ended. */
export function exitAs({ code, signal }: Ending): never {
  if (signal) {
    // Taking away a signal's last listener restores its default action, even for SIGPIPE, which Node ignores.
    if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0));
}
