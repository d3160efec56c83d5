// What is said of a failure that no line of its output explains.

import type { CommandEvent } from '../../agents/events.js';
import type { Agent, Situation } from '../../agents/types.js';
import { sha256 } from '../../base/hash.js';
import { linesOf } from '../../base/text.js';
import type { CommandLine } from '../../diagnose/command.js';
import { ASK_WHY, sandboxTitle, unknownRefusalLine } from '../../diagnose/describe.js';
import { nowLine } from '../../diagnose/now.js';
import type { Scanned } from '../../diagnose/types.js';
import { isFirstTime } from '../../user/once.js';
import { CRASH, outcomeOf } from './memory.js';

/** After longer than this, a run outside is hardly a second try at the same thing. */
const RETRY_MS = 30 * 60_000;
const OWN_CRASH =
  /panicked at|out of memory|Sanitizer|Assertion|terminate called|double free|corrupted|stack (overflow|smashing)|nil pointer/i;

export interface Call {
  agent: Agent;
  event: CommandEvent;
  line: CommandLine;
  situation: Situation;
  session: string;
  /** The file that the output is from, for a command in the background. */
  log?: string;
}

const failureOf = (output: string): string =>
  sha256(
    linesOf(output.slice(-2000).trim())
      .slice(-3)
      .join('\n')
      .replace(/\S*\d\S*/g, ''),
  );

/** A pass outside bears out the failure before it. A pass inside clears the sandbox. */
export function notePass({ event, line, situation }: Call): void {
  const note = outcomeOf(situation.project, line);
  const outcome = event.hasFailed === false && !line.hidesStatus ? note.read() : undefined;
  if (!outcome) return;
  if (event.isSandboxed !== false) note.forget();
  else if (Date.now() - outcome.time < RETRY_MS) note.write({ ...outcome, hasPassedOutside: true });
}

/** Notes this failure, and says whether the command has failed so before and then passed outside. */
function hasPassedOutside({ event, line, situation }: Call): boolean {
  const [note, failure] = [outcomeOf(situation.project, line), failureOf(event.output)];
  const earlier = note.read();
  if (earlier?.hasPassedOutside && earlier.failure === failure) return true;
  note.write({ failure, time: Date.now(), hasPassedOutside: false });
  return false;
}

async function wayOutside({ agent, event, situation }: Call, goal: string): Promise<string> {
  const findings = [{ capability: 'ipc', resource: null, reach: 'likely' } as const];
  const diagnosis = { sandbox: agent.name, suspect: agent.name, situation, findings };
  return (
    nowLine(diagnosis, await agent.cures(situation), { goal, canAsk: event.canAsk })?.replace(/^this/, 'This') ?? ''
  );
}

/** One line at most, and only of a command that is known to have run in the sandbox. */
export async function doubtAbout(call: Call, { hasOwnFailure, hasUnknownRefusal, tail }: Scanned): Promise<string[]> {
  const { agent, event, line, session } = call;
  if (!event.isSandboxed || hasOwnFailure || line.onlyQuotes) return [];
  const sandbox = sandboxTitle(agent.name);
  if (event.hasFailed && line.text && hasPassedOutside(call)) {
    const before = `this command has failed this way in ${sandbox} before, and then passed outside it.`;
    return [`${before} So the sandbox is the likely cause. ${await wayOutside(call, 'For this command')} ${ASK_WHY}`];
  }
  if (hasUnknownRefusal) return [unknownRefusalLine(agent.name, [...event.denies, 'write'])];
  const isNew = (kind: string): boolean => isFirstTime(`${kind} ${session} ${line.words[0]}`);
  const ending = [...linesOf(tail).filter((one) => CRASH.test(one) && line.isOwn(one)), `exit code ${event.exitCode}`];
  if (CRASH.test(ending.join('\n')) && !OWN_CRASH.test(tail) && isNew('crash')) {
    const why = `the crash may be ${sandbox}'s doing: browsers and desktop programs die so where it denies them a service.`;
    return [`${why} ${ASK_WHY} ${await wayOutside(call, 'If that shows nothing')}`];
  }
  const hasHung = event.hasTimedOut && !line.hidesStatus && tail.trim() === '';
  return hasHung && isNew('hang') ? [`it may be waiting for something that ${sandbox} denies. ${ASK_WHY}`] : [];
}
