import { join } from 'node:path';
import { packageRoot } from '../base/paths.js';
import { startOwnScript } from '../gate/run.js';

/** Counted from the start of this process. The rest of two seconds is for the shell and for printing. */
const HOOK_DEADLINE_MS = 1500;

/** Resolves to whether the work has finished by the deadline. If not, it carries on. */
export function untilDeadline(work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    setTimeout(resolve, HOOK_DEADLINE_MS - process.uptime() * 1000, false);
    void work.finally(() => resolve(true));
  });
}

/** `owner` is the process id under which the worker leaves its reports. */
export function replayInBackground(trigger: string, owner: string, worktrees: readonly string[]): Promise<boolean> {
  return untilDeadline(startOwnScript(join(packageRoot, 'dist/commands/worker.js'), [trigger, owner, ...worktrees]));
}
