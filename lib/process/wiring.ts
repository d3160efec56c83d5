import { fstatSync, rmdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { attempt } from '../base/errors.js';
import { makeScratch } from '../base/scratch.js';
import type { Launch } from './launch.js';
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

export interface Wiring {
  launch: Launch;
  outputs: [stdout: number, stderr: number];
  taps: Tap[];
  /** Set while the FIFO is still needed by name. */
  cleanUp?: () => void;
}

function isSameFile(a: number, b: number): boolean {
  const [first, second] = [fstatSync(a), fstatSync(b)];
  return first.dev === second.dev && first.ino === second.ino;
}

type Observe = Watching['observe'];

/** A FIFO for each descriptor, where 0 stands for a terminal's transcript. No taps where FIFOs cannot be made. */
function tapFifos(fds: readonly number[], observe: Observe): { taps: Tap[]; folder: string; cleanUp(): void } {
  const folder = makeScratch();
  const fifos = fds.map((fd) => ({ fd, path: join(folder, String(fd)) }));
  const cleanUp = (): void => {
    for (const path of [...fifos.map((fifo) => fifo.path), join(folder, '.gitignore')]) attempt(() => unlinkSync(path));
    attempt(() => rmdirSync(folder));
  };
  const taps = makeFifos(fifos.map(({ path }) => path))
    ? fifos.map(({ fd, path }) => new Tap(path, fd || undefined, (chunk) => observe(chunk, fd)))
    : [];
  return { taps, folder, cleanUp };
}

function wireTerminal(launch: Launch, observe: Observe): Wiring {
  const { taps, folder, cleanUp } = tapFifos([0], observe);
  const scripted = taps.length > 0 ? underScript(launch, join(folder, '0')) : undefined;
  return { launch: scripted ?? launch, outputs: [1, 2], taps, cleanUp };
}

function tapPipes(fds: readonly number[], { observe }: Watching): Tap[] {
  const { taps, cleanUp } = tapFifos(fds, observe);
  cleanUp();
  return taps;
}

/** Puts pipes between the tool and its outputs. Undefined where there is nothing that may be read. */
export function wire(launch: Launch, watching: Watching): Wiring | undefined {
  const { streams, readTerminal, pipeTerminal, observe } = watching;
  if (readTerminal && [0, 1, 2].every((fd) => isatty(fd))) return wireTerminal(launch, observe);
  // Where both streams go to one place they share one pipe, which keeps their order.
  const isMerged = isSameFile(1, 2);
  const piped = (streams === 'both' && !isMerged ? [1, 2] : [2]).filter((fd) => pipeTerminal || !isatty(fd));
  if (piped.length === 0) return undefined;
  const taps = tapPipes(piped, watching);
  const outputFor = (fd: number): number => taps[piped.indexOf(isMerged ? 2 : fd)]?.writeFd ?? fd;
  return { launch, outputs: [outputFor(1), outputFor(2)], taps };
}
