// Where Node was started in the command's place, and so has to be the runner's parent.

import { spawn, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { isatty } from 'node:tty';
import type { Ending } from './launch.js';

const FORWARDED = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;

interface ChildOptions {
  env: NodeJS.ProcessEnv;
  cwd?: string;
  stdio?: StdioOptions;
}

/** Node resets the signals that its caller ignored, which would undo `nohup`. `names` is as in "HUP INT". */
export function keepIgnoring(names: string): void {
  for (const name of names.split(' ').filter(Boolean)) process.on(`SIG${name}`, () => {});
}

/** Runs a program on this process's descriptors, and passes signals on to it. Throws if it cannot start. */
export async function runChild([program = '', ...args]: readonly string[], options: ChildOptions): Promise<Ending> {
  // A terminal sends Ctrl-C to the child itself, and a second one would mean "force" to many tools.
  const fromTerminal = [0, 1, 2].some((fd) => isatty(fd)) ? ['SIGINT', 'SIGQUIT'] : [];
  const forward = (signal: NodeJS.Signals): void => void (fromTerminal.includes(signal) || child.kill(signal));
  for (const signal of FORWARDED) process.on(signal, forward);
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  try {
    const [code, signal] = (await once(child, 'exit')) as [Ending['code'], Ending['signal']];
    return { code, signal };
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
  }
}
