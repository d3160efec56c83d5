import { closeSync, openSync, readSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../base/errors.js';

/** Reads a file, or standard input, into one buffer again and again, so that memory stays flat. */
export async function* readChunks(file: string | undefined): AsyncGenerator<Buffer> {
  const fd = file === undefined ? 0 : openSync(file, 'r');
  const buffer = Buffer.allocUnsafe(2 ** 16);
  for (let length = -1; length !== 0;) {
    try {
      length = readSync(fd, buffer);
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      await sleep(2);
      continue;
    }
    if (length > 0) yield buffer.subarray(0, length);
  }
  if (file !== undefined) closeSync(fd);
}

/** UTF-16 shows in a byte order mark, or else in ASCII text's zero bytes all falling on one side. */
function sniff(head: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const sample = head.subarray(0, 256);
  const zeros = (parity: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const isMostly = (parity: number): boolean =>
    zeros(parity) > sample.length / 4 && zeros(1 - parity) <= zeros(parity) / 8;
  if ((head[0] === 0xff && head[1] === 0xfe) || isMostly(1)) return 'utf-16le';
  return (head[0] === 0xfe && head[1] === 0xff) || isMostly(0) ? 'utf-16be' : undefined;
}

/** A saved log as UTF-8, whichever Unicode encoding it came in. */
export async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let convert: ((chunk: Buffer) => Buffer) | undefined;
  for await (const chunk of chunks) {
    if (!convert) {
      const encoding = sniff(chunk);
      const decoder = encoding && new TextDecoder(encoding);
      convert = decoder ? (bytes) => Buffer.from(decoder.decode(bytes, { stream: true })) : (bytes) => bytes;
    }
    yield convert(chunk);
  }
}
