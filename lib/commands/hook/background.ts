import { spawn, type SpawnOptions } from 'node:child_process';
import { join } from 'node:path';
import { isDebugging } from '../../base/debug.js';
import { packageRoot } from '../../base/paths.js';

export const WORKER = join(packageRoot, 'dist/commands/worker.js');

/** Counted from the start of this process. The rest of two seconds is for the shell and for printing. */
const HOOK_DEADLINE_MS = 1500;

/**
 * Starts a program in a session of its own, where it has no terminal to read, and waits for it until the deadline.
 * Resolves to whether it has finished; if not, it carries on.
 */
export function inBackground([program = '', ...args]: readonly string[], options: SpawnOptions = {}): Promise<boolean> {
  const child = spawn(program, args, {
    stdio: ['ignore', 'ignore', isDebugging() ? 2 : 'ignore'],
    ...options,
    detached: true,
  });
  return new Promise((resolve) => {
    setTimeout(resolve, HOOK_DEADLINE_MS - process.uptime() * 1000, false);
    child.on('exit', () => resolve(true)).on('error', () => resolve(true));
  });
}
