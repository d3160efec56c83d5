// Only a plain file is read, only up to a limit, and behind no link that a sandbox may have made.

import {
  closeSync,
  constants,
  createReadStream,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  type ReadStream,
} from 'node:fs';
import { attempt } from '../base/errors.js';
import { findExposedLink } from './exposed.js';
import { lstat } from './look.js';

export const MIB = 2 ** 20;

function withPlainFile<T>(path: string, read: (fd: number, size: number) => T): T {
  const link = findExposedLink(path);
  if (link) throw new Error(link === path ? 'it is not a plain file' : 'it lies behind a link');
  // Merely opening a device or a FIFO can have effects. It is checked again once open, in case the file was swapped.
  if (!statSync(path).isFile()) throw new Error('it is not a plain file');
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new Error('it is not a plain file');
    return read(fd, stats.size);
  } finally {
    closeSync(fd);
  }
}

/** Throws an error whose message says what is wrong with the file. */
export function readPlainFile(path: string, limit: number): Buffer {
  return withPlainFile(path, (fd, size) => {
    if (size > limit) throw new Error(`it is larger than the limit of ${limit / MIB} MiB`);
    return readFileSync(fd);
  });
}

/** Without a byte order mark. */
export const readText = (path: string, limit: number): string => new TextDecoder().decode(readPlainFile(path, limit));

/** Undefined for a file that is missing or cannot be used. */
export function readSmallText(path: string, limit = MIB): string | undefined {
  return lstat(path) && attempt(() => readText(path, limit));
}

/** Up to `length` bytes of a file of any size. A negative `start` counts from its end. */
export function readPart(path: string, start: number, length: number): Buffer {
  return withPlainFile(path, (fd, size) => {
    const buffer = Buffer.allocUnsafe(Math.min(length, size));
    return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start < 0 ? Math.max(0, size + start) : start));
  });
}

export const readStandardInput = (): string => readFileSync(0, 'utf8');

/** The one exception: what the person gave on the command line, which may be a pipe. Without a path, standard input. */
export function streamTypedFile(path: string | undefined): ReadStream {
  return path === undefined ? createReadStream('', { fd: 0 }) : createReadStream(path);
}
