import { abbreviateHome } from '../base/paths.js';
import { operationOf, OPERATIONS } from '../operations/index.js';
import type { Problem } from '../queue/read.js';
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

export function verdictLines({ entry, state, reason, next, notes = [] }: Verdict): string[] {
  const { id, summary } = entry;
  if (state === 'dropped') return [`dropped ${id}: ${summary}`];
  if (state !== 'done') return [`${NOT_DONE[state]} ${id}: ${summary}: ${reason}.${next ? ` Next: ${next}.` : ''}`];
  return [
    reason ? `nothing to do for ${summary}: ${reason}.` : `${operationOf(entry).words.done} ${summary}`,
    ...notes,
  ];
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
    state === 'done' ? `${entry.id} is done: ${withFullStop(first.replace(/^done: /, ''))}` : first,
    ...notes,
    ...(results.length > 0 ? [`the result of ${entry.id}, quoted: ${JSON.stringify(results.join('\n'))}`] : []),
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

/** A report's lines, for a notification: "[app] pushed main" becomes "In app, rw pushed main." */
export function asSentences(lines: readonly string[]): string {
  const sentences = lines.map((line) => {
    const [, place, text = line] = /^\[(.*?)\] (.*)$/s.exec(line) ?? [];
    const isDeed = OPERATIONS.some(({ words }) => text.startsWith(`${words.done} `));
    return `${place ? `In ${place}, rw` : 'rw'} ${isDeed ? '' : 'reports: '}${withFullStop(text)}`;
  });
  return sentences.join(' ');
}
