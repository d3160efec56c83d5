import { fstatSync, rmdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { attempt } from '../base/errors.js';
import { makeScratch } from '../base/scratch.js';
import type { Launch } from './launch.js';
import { makeFifos, Tap } from './tap.js';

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

/** Puts pipes between the tool and its outputs. Undefined where there is nothing that may be read. */
export function wire(launch: Launch, { streams, readTerminal, pipeTerminal, observe }: Watching): Wiring | undefined {
  const onTerminal = readTerminal && [0, 1, 2].every((fd) => isatty(fd));
  // Where both streams go to one place they share one pipe, which keeps their order.
  const isMerged = isSameFile(1, 2);
  const piped = (streams === 'both' && !isMerged ? [1, 2] : [2]).filter((fd) => pipeTerminal || !isatty(fd));
  if (!onTerminal && piped.length === 0) return undefined;
  const folder = makeScratch();
  const fifos = (onTerminal ? [0] : piped).map((fd) => ({ fd, path: join(folder, String(fd)) }));
  const cleanUp = (): void => {
    for (const path of [...fifos.map((fifo) => fifo.path), join(folder, '.gitignore')]) attempt(() => unlinkSync(path));
    attempt(() => rmdirSync(folder));
  };
  const taps = makeFifos(fifos.map(({ path }) => path))
    ? fifos.map(({ fd, path }) => new Tap(path, fd || undefined, (chunk) => observe(chunk, fd)))
    : [];
  if (onTerminal) {
    const { underScript } = module.require('./terminal.js') as typeof import('./terminal.js');
    const scripted = taps.length > 0 ? underScript(launch, join(folder, '0')) : undefined;
    return { launch: scripted ?? launch, outputs: [1, 2], taps, cleanUp };
  }
  cleanUp();
  const outputFor = (fd: number): number => taps[piped.indexOf(isMerged ? 2 : fd)]?.writeFd ?? fd;
  return { launch, outputs: [outputFor(1), outputFor(2)], taps };
}
