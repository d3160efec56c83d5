import { $, type ProcessPromise } from 'zx/core';
import { quoteForShell } from '../base/text.js';
import type { Approval } from './approval.js';

// zx would take each of these from a ZX_* variable, and by default run a bash that reads start-up files.
const FIXED = {
  shell: '/bin/sh',
  prefix: 'exec ',
  postfix: '',
  quote: quoteForShell,
  preferLocal: false,
  nothrow: true,
  verbose: false,
  quiet: true,
  timeout: 0,
} as const;

/** zx, for the steps of a replay that run the user's own npm and gh. */
export function runWithZx(
  _: Approval,
  [program, ...args]: readonly string[],
  options: { cwd: string; env: NodeJS.ProcessEnv; input?: string },
): ProcessPromise {
  return $({ ...FIXED, ...options, stdio: [options.input ? 'pipe' : 'ignore', 'pipe', 'pipe'] })`${program} ${args}`;
}
