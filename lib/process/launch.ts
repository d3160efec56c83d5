import { constants } from 'node:os';

/** A tool to run, and what Node would otherwise change about the way it was called. */
export interface Launch {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** In place of the wrapper's own standard input. */
  stdinFd?: number;
  /** Open descriptors above 2, which Node would close. */
  extraFds?: number[];
}

/** A command line of a named tool. */
export interface Command extends Launch {
  tool: string;
}

/** What rw adds to a command before it runs. */
export interface Additions {
  /** In turn: `insert` goes in after the first `at` arguments, in place of the next one if `replaces` is set. */
  edits?: { at: number; insert: string[]; replaces?: boolean }[];
  env?: Record<string, string>;
}

export function applyEdits(args: readonly string[], { edits = [] }: Additions = {}): string[] {
  return edits.reduce((words, { at, insert, replaces }) => words.toSpliced(at, replaces ? 1 : 0, ...insert), [...args]);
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
