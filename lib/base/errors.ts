import { swallow } from './debug.js';

export const EXIT = { ok: 0, failed: 1, usage: 2, queued: 75 } as const;

/** A problem that the user can mend. Its message names the cause and the cure. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.failed,
  ) {
    super(message);
  }
}

export function errorCode(error: unknown): string {
  return String((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

export function errorMessage(error: unknown): string {
  if (['ENOSPC', 'EDQUOT'].includes(errorCode(error)))
    return 'the disk is full. Free some space and run the command again.';
  return error instanceof Error ? error.message : String(error);
}

/** For calls whose failure is an ordinary answer, such as reading a file that may be missing. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    return swallow(error);
  }
}

/** The error code that `action` throws, or null when it works. */
export function failureOf(action: () => unknown): string | null {
  try {
    action();
    return null;
  } catch (error) {
    return errorCode(error);
  }
}
