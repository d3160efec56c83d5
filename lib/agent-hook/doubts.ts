// What is said of a failure that no line of its output explains.

import type { CommandEvent } from '../agents/events.js';
import type { Agent, Situation } from '../agents/types.js';
import { capitalized, linesOf } from '../base/text.js';
import type { CommandLine } from '../diagnose/command.js';
import { ASK_WHY, sandboxTitle, unknownRefusalLine } from '../diagnose/describe.js';
import { nowLine } from '../diagnose/now.js';
import type { Scanned, Suspicion } from '../diagnose/types.js';
import { isFirstTime } from '../user/said.js';
import { CRASH, hasPassedOutside, noteFailure, wasStopped } from './outcomes.js';

const OWN_CRASH =
  /panicked at|out of memory|Sanitizer|Assertion|terminate called|double free|corrupted|stack (overflow|smashing)|nil pointer/i;

const PYTHON = /^(python[\d.]*|pytest|uvx?|poetry|tox|.*\.py)$/;

/** A suspicion that names a full path has been probed already, so it is settled. */
const isUnsettled = ({ hidesReason, resource }: Suspicion): boolean =>
  Boolean(hidesReason) && !resource?.startsWith('/');

export interface AgentCall {
  agent: Agent;
  event: CommandEvent;
  line: CommandLine;
  situation: Situation;
  session: string;
  /** The file that the output is from, for a command in the background. */
  log?: string;
}

async function wayOutside({ agent, event, situation }: AgentCall, goal: string): Promise<string> {
  const findings = [{ capability: 'ipc', resource: null, reach: 'likely' } as const];
  const diagnosis = { sandbox: agent.name, suspect: agent.name, situation, findings };
  return capitalized(nowLine(diagnosis, await agent.cures(situation), { goal, canAsk: event.canAsk }) ?? '');
}

/** One line at most, and only of a command that is known to have run in the sandbox. */
export async function doubtAbout(
  call: AgentCall,
  { hasOwnFailure, hasUnknownRefusal, suspicions, tail }: Scanned,
): Promise<string[]> {
  const { agent, event, line, session } = call;
  if (!event.isSandboxed || hasOwnFailure || line.onlyQuotes) return [];
  const sandbox = sandboxTitle(agent.name);
  if (hasPassedOutside(call)) {
    const before = `this command has failed this way in ${sandbox} before, and then passed outside it.`;
    return [`${before} So the sandbox is the likely cause. ${await wayOutside(call, 'For this command')} ${ASK_WHY}`];
  }
  noteFailure(call);
  if (hasUnknownRefusal) return [unknownRefusalLine(agent.name, [...event.denies, 'write'])];
  const isNew = (kind: string): boolean => isFirstTime(`${kind} ${session} ${line.words[0]}`);
  const ending = [...linesOf(tail).filter((one) => CRASH.test(one) && line.isOwn(one)), `exit code ${event.exitCode}`];
  if (CRASH.test(ending.join('\n')) && !OWN_CRASH.test(tail) && isNew('crash')) {
    const why = `the crash may be ${sandbox}'s doing: browsers and desktop programs die so where it denies them a service.`;
    return [`${why} ${ASK_WHY} ${await wayOutside(call, 'If that shows nothing')}`];
  }
  if (suspicions.some(isUnsettled) && isNew('no reason'))
    return [`this error does not give its reason, which may be ${sandbox}. ${ASK_WHY}`];
  if (event.hasProxy && suspicions.some(({ detail }) => detail === 'dropped') && isNew('dropped'))
    return [`if that connection was not to a local server, the proxy of ${sandbox} may have cut it. ${ASK_WHY}`];
  const isSilent = tail.trim() === '';
  const wasInterrupted = event.exitCode === 130 && /\/asyncio\/[^]*KeyboardInterrupt/.test(tail);
  if (!wasStopped(event) && !wasInterrupted) return [];
  const mayUseAsyncio =
    wasInterrupted || line.words.includes('pytest') || (isSilent && line.programs.some((name) => PYTHON.test(name)));
  if (mayUseAsyncio && event.denies.includes('listen') && call.situation.platform === 'linux' && isNew('hang'))
    return [`if this Python program uses asyncio, that hangs in ${sandbox}, which blocks its socket pair. ${ASK_WHY}`];
  return isSilent && !line.hidesStatus && isNew('hang')
    ? [`it may be waiting for something that ${sandbox} denies. ${ASK_WHY}`]
    : [];
}
