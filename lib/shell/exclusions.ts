// An agent's list of commands that run outside its sandbox, and why a command that looks listed did not.

import { basename } from 'node:path';
import { clipped } from '../base/text.js';
import { stepsOf, type ShellStep } from './parse.js';

export interface Exclusion {
  /** As the user wrote it, and where. */
  label: string;
  /** The words that it starts with. */
  start: string[];
  covers(words: readonly string[]): boolean;
  /** Set where it covers nothing but these very words: the entry that would cover the command. */
  widened?(words: readonly string[]): string;
  /** The setting under which the agent ignores it. */
  ignoredUnder?: string;
}

export interface Exclusions {
  entries: Exclusion[];
  /** What keeps a step in the sandbox whatever the list says, as in "has a redirection". */
  obstacleIn(step: ShellStep): string | undefined;
}

export function commonObstacleIn({
  setsVariables,
  hasSubstitution,
  isNested,
  redirects,
}: ShellStep): string | undefined {
  if (setsVariables) return 'sets a variable';
  if (hasSubstitution) return 'has a $(…)';
  if (isNested) return 'has brackets, a loop or a condition';
  return redirects === 'file' ? 'has a redirection' : undefined;
}

const isCovered = ({ entries }: Exclusions, { words }: ShellStep): boolean =>
  entries.some((entry) => !entry.ignoredUnder && entry.covers(words));

export function isExcluded(command: string, exclusions: Exclusions): boolean {
  const steps = exclusions.entries.length > 0 ? stepsOf(command) : [];
  return steps.length > 0 && steps.every((step) => isCovered(exclusions, step) && !exclusions.obstacleIn(step));
}

const shown = (text: string): string => JSON.stringify(clipped(text, 200));
const byName = ([program = '', ...args]: readonly string[]): string[] => [basename(program), ...args];

function whyNot(
  entry: Exclusion,
  step: ShellStep,
  steps: readonly ShellStep[],
  exclusions: Exclusions,
): string | undefined {
  const words = byName(step.words);
  const isNear = words[0] === entry.start[0] && entry.start.every((word) => words.includes(word));
  if (!isNear && !entry.covers(step.words)) return undefined;
  if (entry.ignoredUnder) return `it is ignored under ${entry.ignoredUnder}.`;
  if (!entry.covers(step.words) && !entry.covers(words))
    return entry.widened
      ? `it covers only those very words. ${shown(entry.widened(words))} would cover this, but all that such a command starts would then run with no sandbox.`
      : `it covers only a command that starts ${shown(entry.start.join(' '))}, with nothing between those words.`;
  const other = steps.find((one) => one !== step && !isCovered(exclusions, one));
  const obstacle = other
    ? `also runs ${shown(other.words[0] ?? '')}, which no entry covers`
    : entry.covers(step.words)
      ? steps.map(exclusions.obstacleIn).find(Boolean)
      : 'names the program by its path';
  const plain = entry.covers(step.words) ? step.text : step.text.replace(/^\S*\//, '');
  // Without a variable, a `cd` or a test before it, the same words would do something else.
  const meansTheSame = step === steps[0] && !step.setsVariables && !step.isNested;
  const isPlain = meansTheSame && !exclusions.obstacleIn(stepsOf(plain)[0] ?? step);
  const form = isPlain
    ? `By itself it is covered: ${shown(plain)}`
    : 'It covers only that program by itself, with plain words and full paths';
  return obstacle && `this command ${obstacle}. ${form}.`;
}

/** Which entry nearly matched a command that ran in the sandbox, and what would. */
export function nearMiss(command: string, exclusions: Exclusions): string | undefined {
  const steps = exclusions.entries.length > 0 ? stepsOf(command) : [];
  for (const step of steps) {
    const covering = exclusions.entries.filter((entry) => entry.covers(step.words));
    for (const entry of covering.length > 0 ? covering : exclusions.entries) {
      const why = whyNot(entry, step, steps, exclusions);
      if (why) return `${entry.label} did not apply: ${why}`;
    }
  }
  return undefined;
}
