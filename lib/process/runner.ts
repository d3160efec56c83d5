// Node's side of `hooks/runner.sh`, which runs every watched command.

import { fstatSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../base/paths.js';
import { writeAll } from '../gate/show.js';
import type { Additions, Ending } from './launch.js';

const ANSWER_FD = 8;
const CHUNK = 2 ** 16;

export interface Watched extends Ending {
  /** Whether its stderr could be read. */
  wasRead: boolean;
}

/** Of the runner that started this Node: its shell, and the signals that its caller ignores, as in "HUP INT". */
export const thisRunner = { shell: '', ignored: '' };

/** The words that start the runner. The command's own arguments go after them. */
export function runnerCommand(shell: string, facts: Record<string, string>): string[] {
  const noStartUpFiles = shell.endsWith('/zsh') ? ['-f'] : ['--norc', '-p'];
  const named = Object.entries({ shell, node: process.execPath, ...facts }).map((pair) => pair.join('='));
  return [shell, ...noStartUpFiles, join(packageRoot, 'hooks/runner.sh'), ...named, '--'];
}

/** The arguments themselves stay with the shell, as Node could not give every byte of them back. */
export function wordsFor({ edits = [], env = {} }: Additions = {}): string[] {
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

export const answer = (words: readonly string[]): void =>
  writeAll(ANSWER_FD, words.map((word) => `${word}\n`).join(''));

/** The copy of a command's output. Where that is the caller's own file, something else may go on adding to it. */
export function* readCopy(fd: number): Generator<Buffer> {
  const stats = fstatSync(fd);
  for (let left = stats.isFile() ? stats.size : Infinity; left > 0;) {
    const buffer = Buffer.allocUnsafe(CHUNK);
    const length = readSync(fd, buffer);
    if (length === 0) return;
    left -= length;
    yield buffer.subarray(0, length);
  }
}
