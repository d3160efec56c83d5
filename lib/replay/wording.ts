import { abbreviateHome } from '../base/paths.js';
import { operationOf } from '../operations/index.js';
import type { Problem } from '../queue/read.js';
import type { Verdict } from './judge.js';

const NOT_DONE = {
  ready: 'ready',
  held: 'held',
  failed: 'FAILED',
  unreachable: 'waiting',
  'needs-password': 'waiting',
};

export function verdictLines({ entry, state, reason, next, notes = [] }: Verdict): string[] {
  const { id, summary } = entry;
  if (state === 'dropped') return [`dropped ${id}: ${summary}`];
  if (state !== 'done') return [`${NOT_DONE[state]} ${id}: ${summary}: ${reason}.${next ? ` Next: ${next}.` : ''}`];
  return [
    reason ? `nothing to do for ${summary}: ${reason}.` : `${operationOf(entry).words.done} ${summary}`,
    ...notes,
  ];
}

export function problemLine({ file, reason }: Problem): string {
  return `not used, and kept: ${abbreviateHome(file)}: ${reason}.`;
}

/** How the agent hears that a replay outside went wrong. */
export function failureLines(verdicts: readonly Verdict[]): string[] {
  return verdicts
    .filter(({ state }) => state === 'failed')
    .slice(0, 2)
    .flatMap(verdictLines);
}
