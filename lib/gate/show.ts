// All that rw prints.

import { writeSync } from 'node:fs';
import { errorCode } from '../base/errors.js';
import { escapeControls, maskPasswords, redact } from '../base/text.js';

/** Writes to the descriptor itself: Codex silently drops what `process.stdout` sends to a socket pair. */
export function writeAll(fd: number, text: string | Buffer): void {
  const bytes = Buffer.from(text);
  for (let offset = 0; offset < bytes.length;) {
    try {
      offset += writeSync(fd, bytes, offset);
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** Every line that rw shows passes through here, so none carries a credential or a terminal escape. */
export function printable(line: string): string {
  return escapeControls(redact(line));
}

export function print(lines: readonly string[], fd = 1): void {
  writeAll(fd, lines.map((line) => `${printable(line)}\n`).join(''));
}

/** For what a yes will run, send or write. Nothing is left out of it but a plain password, and that leaves a mark. */
export function printWhole(lines: readonly string[], fd = 1): void {
  writeAll(fd, lines.map((line) => `${escapeControls(maskPasswords(line))}\n`).join(''));
}

let isMidLine = false;

/** The tool's last line on stderr has no end, so rw's first must supply it. */
export function noteUnfinishedLine(): void {
  isMidLine = true;
}

/** Advice and notices: on stderr, each line starting `rw:`. */
export function say(...lines: string[]): void {
  if (lines.length === 0) return;
  print([...(isMidLine ? [''] : []), ...lines.map((line) => `rw: ${line}`)], 2);
  isMidLine = false;
}

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, (_, field: unknown) => (typeof field === 'string' ? redact(field) : field), 2);
  writeAll(1, `${json.split('\n').map(escapeControls).join('\n')}\n`);
}
