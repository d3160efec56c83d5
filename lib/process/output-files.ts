import { fstatSync, openSync, readSync } from 'node:fs';
import { attempt } from '../base/errors.js';
import type { Watching } from './runner.js';

const CHUNK = 2 ** 16;

export interface FollowedFile {
  fd: number;
  /** Shows the observer what has been added to the file: all of it, or only its end. */
  read(isWhole: boolean): void;
}

export function isSameFile(a: number, b: number): boolean {
  const [first, second] = [fstatSync(a), fstatSync(b)];
  return first.dev === second.dev && first.ino === second.ino;
}

/** Output that goes to a file is written by the tool itself, and read back afterwards. Only Linux can open it again. */
export function followFiles({ streams, observe }: Watching): FollowedFile[] {
  return (streams === 'both' && !isSameFile(1, 2) ? [1, 2] : [2]).flatMap((fd) => {
    const stats = fstatSync(fd);
    const copy = stats.isFile() ? attempt(() => openSync(`/proc/self/fd/${fd}`, 'r')) : undefined;
    if (copy === undefined) return [];
    function read(isWhole: boolean): void {
      const buffer = Buffer.allocUnsafe(CHUNK);
      const { size } = fstatSync(fd);
      for (let at = isWhole ? stats.size : Math.max(stats.size, size - CHUNK); at < size; at += CHUNK) {
        observe(buffer.subarray(0, readSync(copy as number, buffer, 0, CHUNK, at)), fd);
      }
    }
    return { fd, read };
  });
}
