// How a command ended where no rule could say why. One that fails inside and then passes outside points to the sandbox.

import { sha256 } from '../base/hash.js';
import { linesOf } from '../base/text.js';
import type { CommandLine } from '../diagnose/command.js';
import { Note } from '../user/notes.js';
import type { AgentCall } from './doubts.js';

/** A run outside counts as a retry of the failed command only within this time. */
const RETRY_MS = 30 * 60_000;

/** How shells and runtimes report a program that a signal has ended. */
export const CRASH =
  /segmentation fault|\bSIG(SEGV|ABRT|TRAP|SYS|BUS|ILL)\b|abort trap|Trace\/(BPT|breakpoint) trap|bad system call|\bAborted( \(core| {2})|^Aborted$|^zsh:.* (abort|trace trap)\b|exit(ed with)? (code|status):? (13[349]|159)\b|^Signal: (5|6|11|31)$/im;

/** By the agent, or by `timeout`. */
export const wasStopped = ({ hasTimedOut, exitCode }: Run['event']): boolean =>
  Boolean(hasTimedOut) || exitCode === 124;

interface Outcome {
  /** A hash of the end of its output. */
  failure: string;
  time: number;
  hasPassedOutside: boolean;
}

export type Run = Pick<AgentCall, 'event' | 'line' | 'situation'>;

export const outcomeOf = (project: string, line: CommandLine): Note<Outcome> =>
  new Note('outcome', project, line.essence);

const failureOf = (output: string): string =>
  sha256(
    linesOf(output.slice(-2000).trim())
      .slice(-3)
      .join('\n')
      .replace(/\S*\d\S*/g, ''),
  );

const hasFailedInside = ({ event, line }: Run): boolean =>
  Boolean(event.isSandboxed && event.hasFailed && line.text && !line.onlyQuotes);

/** A pass outside shows that the sandbox caused the earlier failure. A pass inside shows that it did not. */
export function notePass({ event, line, situation }: Run): void {
  const note = outcomeOf(situation.project, line);
  const outcome = event.hasFailed === false && !line.hidesStatus ? note.read() : undefined;
  if (!outcome) return;
  if (event.isSandboxed !== false) note.forget();
  else if (Date.now() - outcome.time < RETRY_MS) note.write({ ...outcome, hasPassedOutside: true });
}

export function noteFailure(run: Run): void {
  if (!hasFailedInside(run)) return;
  const outcome = { failure: failureOf(run.event.output), time: Date.now(), hasPassedOutside: false };
  outcomeOf(run.situation.project, run.line).write(outcome);
}

/** Whether the command has failed in this way before, and then passed outside. */
export function hasPassedOutside(run: Run): boolean {
  const earlier = hasFailedInside(run) ? outcomeOf(run.situation.project, run.line).read() : undefined;
  return earlier?.hasPassedOutside === true && earlier.failure === failureOf(run.event.output);
}
