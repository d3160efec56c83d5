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

/** One call of a wrapped tool, as `hooks/wrapper.sh` hands it over. */
export interface Call {
  tool: string;
  launch: Launch;
  /** The wrapper saw an agent's variable or a read-only home. */
  maybeSandboxed: boolean;
  /** The read end of an empty pipe that the wrapper made. */
  sparePipe?: number;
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
  process.exit(
    code ?? 128 + (signal ? (module.require('node:os') as typeof import('node:os')).constants.signals[signal] : 0),
  );
}
