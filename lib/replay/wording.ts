import { abbreviateHome } from '../base/paths.js';
import type { Problem } from '../queue/read.js';
import { summarize } from '../queue/summary.js';
import type { Outcome } from './run.js';

const DONE = { push: 'pushed', publish: 'done:', command: 'ran' };
const NOT_DONE = { held: 'held', failed: 'FAILED', unreachable: 'waiting', 'needs-password': 'waiting' };

export function outcomeLines({ item: { entry }, state, reason, next, notes = [] }: Outcome): string[] {
  if (state !== 'done')
    return [`${NOT_DONE[state]} ${entry.id}: ${summarize(entry)}: ${reason}.${next ? ` Next: ${next}.` : ''}`];
  return [
    reason ? `nothing to do for ${summarize(entry)}: ${reason}.` : `${DONE[entry.kind]} ${summarize(entry)}`,
    ...notes,
  ];
}

export function problemLine({ file, reason }: Problem): string {
  return `not used, and kept: ${abbreviateHome(file)}: ${reason}.`;
}
