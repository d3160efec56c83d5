import { spawn, spawnSync } from 'node:child_process';
import { closeSync, fstatSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { swallow } from '../base/debug.js';
import { makeScratch } from '../gate/scratch.js';
import { remove } from '../gate/write.js';
import { followFiles, isSameFile } from './output-files.js';
import type { Watching } from './runner.js';
import { openFifo, Tap } from './tap.js';

/** What a child of Node writes to, and how that is read. */
export interface Wiring {
  outputs: [stdout: number, stderr: number];
  wasRead: boolean;
  /** Called once the child has started, so that it does not wait for this. */
  listen(): void;
  finish(hasFailed: boolean): Promise<void>;
}

/** Node's own pipes are socket pairs, which Codex breaks, and on which `>/dev/stderr` fails. A FIFO is a real pipe. */
function makePipes(fds: readonly number[]): { fd: number; readFd: number; writeFd: number }[] {
  if (fds.length === 0) return [];
  const folder = makeScratch();
  try {
    const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
    spawnSync('mkfifo', fds.map(String), { cwd: folder, env, stdio: 'ignore' });
    return fds.map((fd) => ({
      fd,
      readFd: openFifo(join(folder, String(fd))),
      writeFd: openSync(join(folder, String(fd)), 'w'),
    }));
  } finally {
    remove(folder);
  }
}

/** Taps the outputs that are pipes, as `hooks/supervise.sh` does. */
export function wire(watching: Watching): Wiring {
  const { streams, alwaysPipe, observe } = watching;
  // Where both streams go to one place they share one pipe, which keeps their order.
  const isMerged = isSameFile(1, 2);
  const isPipe = (fd: number): boolean => fstatSync(fd).isFIFO() || fstatSync(fd).isSocket();
  const pipes = makePipes(
    (streams === 'both' && !isMerged ? [1, 2] : [2]).filter((fd) => alwaysPipe || isPipe(fd)),
  ).map((pipe) => ({
    ...pipe,
    tap: new Tap(pipe.readFd, pipe.fd, (chunk) => observe(chunk, pipe.fd)),
  }));
  const files = alwaysPipe ? [] : followFiles(watching);
  const outputFor = (fd: number): number => pipes.find((pipe) => pipe.fd === (isMerged ? 2 : fd))?.writeFd ?? fd;
  return {
    outputs: [outputFor(1), outputFor(2)],
    wasRead: [...pipes, ...files].some(({ fd }) => fd === 2),
    listen: () => pipes.forEach(({ tap }) => tap.listen()),
    async finish(hasFailed) {
      for (const file of files) file.read(hasFailed);
      for (const { fd, readFd, writeFd, tap } of pipes) {
        closeSync(writeFd);
        // A background process that still holds the pipe would die of SIGPIPE if nobody read on.
        if (await tap.drain())
          spawn('cat', { stdio: [readFd, fd, 'ignore'] })
            .on('error', swallow)
            .unref();
        tap.close();
      }
    },
  };
}
