import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { isatty } from 'node:tty';
import { swallow } from '../base/debug.js';
import { attempt, errorCode } from '../base/errors.js';
import { hasFailed, type Ending, type Launch } from './launch.js';
import type { Watched, Watching } from './runner.js';
import { wire } from './wiring.js';

export const FORWARDED = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;
const ignored: NodeJS.Signals[] = [];

/** Node resets the signals that its caller ignored, for itself and its children, which would undo `nohup`. */
export function keepIgnoring(signals: readonly NodeJS.Signals[]): void {
  ignored.push(...signals);
  for (const signal of signals) process.on(signal, () => {});
}

function command({ program, args }: Launch): [program: string, args: string[]] {
  if (ignored.length === 0) return [program, args];
  const names = ignored.map((signal) => signal.slice('SIG'.length)).join(' ');
  const line = ['-c', `trap "" ${names}; exec "$0" "$@"`, program, ...args];
  // dash would drop oddly named variables. Without --norc, bash takes a socket on stdin for a remote login.
  return existsSync('/bin/bash') ? ['/bin/bash', ['--posix', '--norc', ...line]] : ['/bin/sh', line];
}

async function start(launch: Launch, outputs: readonly number[]): Promise<Omit<Watched, 'wasRead'>> {
  const { env, cwd, stdinFd = 0, extraFds = [] } = launch;
  const extras = [3, 4, 5, 6, 7, 8, 9].filter((fd) => fd <= Math.max(...extraFds));
  const stdio: StdioOptions = [stdinFd, ...outputs, ...extras.map((fd) => (extraFds.includes(fd) ? fd : 'ignore'))];
  // A terminal sends Ctrl-C to the tool itself, and a second one would mean "force" to many tools.
  const fromTerminal = [0, 1, 2].some((fd) => isatty(fd)) ? ['SIGINT', 'SIGQUIT'] : [];
  let child: ChildProcess | undefined;
  const forward = (signal: NodeJS.Signals): void => void (fromTerminal.includes(signal) || child?.kill(signal));
  // Before the tool starts: a signal between the two would end rw alone, and leave the tool running.
  for (const signal of FORWARDED) process.on(signal, forward);
  try {
    child = spawn(...command(launch), { env, cwd, stdio });
    const [code, signal] = (await once(child, 'exit')) as [Ending['code'], Ending['signal']];
    return { code, signal };
  } catch (error) {
    const startError = errorCode(error);
    return { code: startError === 'ENOENT' ? 127 : 126, signal: null, startError };
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
  }
}

/** Runs the tool as its caller would have, and shows its output to `observe` on the way. Unread, it still runs. */
export async function watch(launch: Launch, watching?: Watching): Promise<Watched> {
  const wiring = watching && attempt(() => wire(watching));
  const running = start(launch, wiring?.outputs ?? [1, 2]);
  wiring?.listen();
  const ending = await running;
  await wiring?.finish(hasFailed(ending)).catch(swallow);
  return { ...ending, wasRead: wiring?.wasRead ?? false };
}
