import { writeSync } from 'node:fs';
import { escapeControls, redact } from './text.js';

export const isDebugging = (): boolean => (process.env.RW_DEBUG || '0') !== '0';

/** Under RW_DEBUG=1, says on stderr what was decided. Never pass it a command's arguments or a variable's value. */
export function debug(message: string): void {
  if (!isDebugging()) return;
  try {
    writeSync(2, `rw debug: ${escapeControls(redact(message))}\n`);
  } catch {
    // With stderr closed there is nobody to tell.
  }
}

/** For an error that rw carries on after. */
export function swallow(error: unknown): undefined {
  if (!isDebugging()) return;
  // A parser's message quotes its input, which may hold a secret.
  const message = error instanceof SyntaxError ? 'text that could not be parsed' : String(error);
  const frames = error instanceof Error ? (error.stack?.match(/(?<=^ +at )[\w.]+(?= \(\/)/gm) ?? []) : [];
  const place = frames.find((name) => name !== 'attempt');
  debug(`carried on after ${message}${place ? `, in ${place}` : ''}`);
}
