import { spawn, type StdioOptions } from 'node:child_process';
import { fstatSync, rmdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { attempt, errorCode } from '../base/errors.js';
import { makeScratch } from '../base/scratch.js';
import type { Ending, Launch } from './launch.js';
import { makeFifos, Tap } from './tap.js';
import { underScript } from './terminal.js';

export interface Watching {
  /** Git's errors are all on stderr, so its stdout need not be touched. */
  streams: 'stderr' | 'both';
  /** Whether a terminal's output is worth a second terminal to read it: only inside a sandbox. */
  readTerminal: boolean;
  /** Read the output through a pipe even where it was bound for a terminal. */
  pipeTerminal?: boolean;
  observe(chunk: Buffer, stream: number): void;
}

export interface Watched extends Ending {
  /** False when stderr went straight to where it was going. */
  wasRead: boolean;
  /** The error code, if the tool could not be started. */
  startError?: string;
}

interface Wiring {
  launch: Launch;
  outputs: [stdout: number, stderr: number];
  taps: Tap[];
  wasRead: boolean;
  /** Set while the FIFO is still needed by name. */
  cleanUp?: () => void;
}

function isSameFile(a: number, b: number): boolean {
  const [first, second] = [fstatSync(a), fstatSync(b)];
  return first.dev === second.dev && first.ino === second.ino;
}

function wire(launch: Launch, { streams, readTerminal, pipeTerminal, observe }: Watching): Wiring | undefined {
  const onTerminal = readTerminal && [0, 1, 2].every((fd) => isatty(fd));
  // Where both streams go to one place they share one pipe, which keeps their order.
  const isMerged = isSameFile(1, 2);
  const piped = (streams === 'both' && !isMerged ? [1, 2] : [2]).filter((fd) => pipeTerminal || !isatty(fd));
  if (!onTerminal && piped.length === 0) return undefined;
  const folder = makeScratch();
  const fifos = (onTerminal ? [0] : piped).map((fd) => ({ fd, path: join(folder, String(fd)) }));
  const cleanUp = (): void => {
    for (const { path } of fifos) attempt(() => unlinkSync(path));
    attempt(() => rmdirSync(folder));
  };
  const taps = makeFifos(fifos.map(({ path }) => path))
    ? fifos.map(({ fd, path }) => new Tap(path, fd || undefined, (chunk) => observe(chunk, fd)))
    : [];
  if (onTerminal) {
    const scripted = taps.length > 0 ? underScript(launch, join(folder, '0')) : undefined;
    return { launch: scripted ?? launch, outputs: [1, 2], taps, wasRead: scripted !== undefined, cleanUp };
  }
  cleanUp();
  const outputFor = (fd: number): number => taps[piped.indexOf(isMerged ? 2 : fd)]?.writeFd ?? fd;
  return { launch, outputs: [outputFor(1), outputFor(2)], taps, wasRead: outputFor(2) !== 2 };
}

function start({ launch, outputs }: Wiring): Promise<Omit<Watched, 'wasRead'>> {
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
  return new Promise<Omit<Watched, 'wasRead'>>((resolve) => {
    child.on('error', (error) => {
      const startError = errorCode(error);
      resolve({ code: startError === 'ENOENT' ? 127 : 126, signal: null, startError });
    });
    child.on('exit', (code, signal) => resolve({ code, signal }));
  }).finally(() => signals.forEach((signal) => process.off(signal, forward)));
}

/** Runs the tool as its caller would have, and shows its output to `observe` on the way. Unread, it still runs. */
export async function watch(launch: Launch, watching?: Watching): Promise<Watched> {
  const wiring = attempt(() => watching && wire(launch, watching)) ?? {
    launch,
    outputs: [1, 2],
    taps: [],
    wasRead: false,
  };
  const ending = await start(wiring);
  await Promise.allSettled(wiring.taps.map((tap) => tap.finish()));
  wiring.cleanUp?.();
  return { ...ending, wasRead: wiring.wasRead };
}
