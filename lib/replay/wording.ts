import { abbreviateHome } from '../base/paths.js';
import { quoted } from '../base/text.js';
import { operationOf } from '../operations/index.js';
import type { Problem } from '../queue/read.js';
import { wordCure } from '../reasons/cures.js';
import { explain } from '../reasons/index.js';
import type { Verdict } from './judge.js';

const RESULT_LINES = 20;
const RESULT_WIDTH = 300;

const NOT_DONE = {
  ready: 'ready',
  held: 'held',
  failed: 'FAILED',
  unreachable: 'waiting',
  'needs-password': 'waiting',
};

/** One after a link would become part of it. */
export const withFullStop = (line: string): string => (/([.:!?]|:\/\/\S+)$/.test(line) ? line : `${line}.`);

/** `verb` is for an operation whose summary has a verb of its own. */
function doneLine({ entry, reasons }: Verdict, verb?: string): string {
  if (reasons.length > 0) return `nothing to do for ${entry.summary}: ${explain(reasons)}.`;
  return [operationOf(entry).words.done ?? verb, entry.summary].filter(Boolean).join(' ');
}

export function verdictLines(verdict: Verdict): string[] {
  const { entry, state, reasons, next, notes = [] } = verdict;
  const { id, summary } = entry;
  if (state === 'dropped') return [`dropped ${id}: ${summary}`];
  if (state === 'done') return [doneLine(verdict, 'done:'), ...notes];
  return [`${NOT_DONE[state]} ${id}: ${summary}: ${explain(reasons)}.${next ? ` Next: ${wordCure(next)}.` : ''}`];
}

/** The end of what the other side answered, which is where a link or an error stands. */
export function shortened(results: readonly string[]): string[] {
  return results.slice(-RESULT_LINES).map((line) => line.slice(0, RESULT_WIDTH));
}

/** For the person. A command's output they have just seen. */
export function deliveryLines(verdict: Verdict): string[] {
  return [...verdictLines(verdict), ...(operationOf(verdict.entry).showsOwnResults ? [] : (verdict.results ?? []))];
}

/** For the agent, later. Someone else wrote the results, so they stay a quotation. */
export function newsLines(verdict: Verdict): string[] {
  const { entry, state, results = [] } = verdict;
  const [first = '', ...notes] = verdictLines(verdict);
  return [
    state === 'done' ? `${entry.id} is done: ${withFullStop(doneLine(verdict))}` : first,
    ...notes,
    ...(results.length > 0 ? [`the result of ${entry.id}, quoted: ${JSON.stringify(results.join('\n'))}`] : []),
  ];
}

export function problemLine({ file, reason }: Problem): string {
  return `not used, and kept: ${quoted(abbreviateHome(file), 300)}: ${reason}.`;
}

/** How the agent hears that a replay outside went wrong. */
export function failureLines(verdicts: readonly Verdict[]): string[] {
  return verdicts
    .filter(({ state }) => state === 'failed')
    .slice(0, 2)
    .flatMap(verdictLines);
}
