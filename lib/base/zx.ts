import { $, type Options, type Shell } from 'zx/core';
import { quoteForShell } from './text.js';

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
export function shellIn(place: Pick<Options, 'cwd' | 'env' | 'input'>): Shell {
  return $({ ...FIXED, ...place, stdio: [place.input ? 'pipe' : 'ignore', 'pipe', 'pipe'] });
}
