// Node's side of `hooks/supervise.sh`, which runs the tool. Node answers a word a line.
import { unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { attempt } from '../base/errors.js';
import { writeAll } from '../gate/show.js';
import type { Additions, Ending } from './launch.js';
import { followFiles } from './output-files.js';
import type { Runner } from './runner.js';
import { openFifo, Tap } from './tap.js';
import { FORWARDED } from './watch.js';

const ENDED_FD = 7;
const ANSWER_FD = 8;

export interface Supervisor extends Runner {
  end(ending: Ending): void;
}

const answer = (words: readonly string[]): void => writeAll(ANSWER_FD, words.map((word) => `${word}\n`).join(''));

/** The arguments themselves stay with the shell, as Node could not give every byte of them back. */
function wordsFor({ edits = [], env = {} }: Additions): string[] {
  const words = [
    ...edits.flatMap(({ at, insert, replaces }) => [
      `at=${at}`,
      ...(replaces ? ['remove'] : []),
      ...insert.map((word) => `insert=${word}`),
    ]),
    ...Object.entries(env).map((pair) => `env=${pair.join('=')}`),
  ];
  return words.some((word) => word.includes('\n')) ? [] : words;
}

/** For a tool that has already ended, unread. */
export function afterwards(code: number): Supervisor {
  return {
    hasStarted: true,
    run: async () => ({ code, signal: null, wasRead: false }),
    end: (ending) => writeAll(ANSWER_FD, `exit=${ending.code}`),
  };
}

// Where the shell has been killed, or the output's reader has gone, cat takes over from this process.
const leave = (): never => process.exit();

/** Resolves to the tool's exit code, or the name of its signal. Before that, the shell gives the tool's process id. */
function hearFromShell(): Promise<string> {
  let heard = '';
  const ending = (): string | undefined => /^(?!pid=)(.+)\n/m.exec(heard)?.[1];
  const shell = new Socket({ fd: ENDED_FD, readable: true, writable: false }).on('close', () => {
    const pid = /^pid=(\d+)\n/.exec(heard)?.[1];
    // The shell cannot pass on a SIGKILL, which was meant for the tool.
    if (pid && !ending()) attempt(() => process.kill(Number(pid), 'SIGKILL'));
    leave();
  });
  return new Promise((resolve) =>
    shell.on('data', (chunk) => {
      heard += chunk;
      const word = ending();
      if (word) resolve(word);
    }),
  );
}

/** `tapped` has the digit of each descriptor that comes through a FIFO. */
export function connectToSupervisor(fifos: string, tapped: string, hasStarted: boolean): Supervisor {
  // The shell passes signals on to the tool, whose last words must still get through.
  for (const signal of FORWARDED) process.on(signal, () => {});
  const opened = [1, 2]
    .filter((fd) => tapped.includes(String(fd)))
    .map((fd) => [openFifo(`${fifos}.${fd === 1 ? 'out' : 'err'}`), fd] as const);
  for (const name of ['out', 'err', 'ended', 'answer']) unlinkSync(`${fifos}.${name}`);
  const ended = hearFromShell();
  return {
    hasStarted,
    async run(additions, watching, onlyIfReadable) {
      const taps = opened.map(([readFd, fd]) => new Tap(readFd, fd, (chunk) => watching?.observe(chunk, fd), leave));
      const files = watching ? followFiles(watching) : [];
      const added = wordsFor(additions ?? {});
      const staysAside = onlyIfReadable && taps.length + files.length === 0;
      if (!hasStarted) answer(staysAside ? added : [...added, 'watch']);
      if (staysAside && !hasStarted) leave();
      for (const tap of taps) tap.listen();
      const word = await ended;
      await Promise.allSettled(taps.map((tap) => tap.drain()));
      const code = /^\d+$/.test(word) ? Number(word) : null;
      if (code !== null) for (const file of files) file.read(code !== 0);
      const wasRead = tapped.includes('2') || files.some(({ fd }) => fd === 2);
      return { code, signal: code === null ? (`SIG${word}` as NodeJS.Signals) : null, wasRead };
    },
    end: ({ code }) => answer([code === null ? 'died' : `exit=${code}`]),
  };
}
