import { spawn, type StdioOptions } from 'node:child_process';
import { isatty } from 'node:tty';
import { attempt, errorCode } from '../base/errors.js';
import type { Ending, Launch } from './launch.js';
import type { Watching, Wiring } from './wiring.js';

export interface Watched extends Ending {
  /** The error code, if the tool could not be started. */
  startError?: string;
}

function start({ launch, outputs }: Wiring): Promise<Watched> {
  const { program, args, env, cwd, stdinFd = 0, ignoresHangup, extraFds = [] } = launch;
  const extras = [3, 4, 5, 6, 7, 8, 9].filter((fd) => fd <= Math.max(...extraFds));
  const stdio: StdioOptions = [stdinFd, ...outputs, ...extras.map((fd) => (extraFds.includes(fd) ? fd : 'ignore'))];
  const child = ignoresHangup
    ? spawn('/bin/sh', ['-c', 'trap "" HUP; exec "$0" "$@"', program, ...args], { env, cwd, stdio })
    : spawn(program, args, { env, cwd, stdio });
  // A terminal sends Ctrl-C to the tool itself, and a second one would mean "force" to many tools.
  const fromTerminal = [0, 1, 2].some((fd) => isatty(fd)) ? ['SIGINT', 'SIGQUIT'] : [];
  const signals = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;
  const forward = (signal: NodeJS.Signals): void => void (fromTerminal.includes(signal) || child.kill(signal));
  for (const signal of signals) process.on(signal, forward);
  return new Promise<Watched>((resolve) => {
    child.on('error', (error) => {
      const startError = errorCode(error);
      resolve({ code: startError === 'ENOENT' ? 127 : 126, signal: null, startError });
    });
    child.on('exit', (code, signal) => resolve({ code, signal }));
  }).finally(() => signals.forEach((signal) => process.off(signal, forward)));
}

/** Runs the tool as its caller would have, and shows its output to `observe` on the way. Unread, it still runs. */
export async function watch(launch: Launch, watching?: Watching): Promise<Watched> {
  const wiring = attempt(
    () => watching && (module.require('./wiring.js') as typeof import('./wiring.js')).wire(launch, watching),
  ) ?? {
    launch,
    outputs: [1, 2],
    taps: [],
  };
  const running = start(wiring);
  for (const tap of wiring.taps) tap.listen();
  const ending = await running;
  await Promise.allSettled(wiring.taps.map((tap) => tap.finish()));
  wiring.cleanUp?.();
  return ending;
}
