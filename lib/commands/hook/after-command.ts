import type { CommandEvent } from '../../agents/events.js';
import type { Agent, Situation } from '../../agents/types.js';
import { unique } from '../../base/lists.js';
import { linesOf } from '../../base/text.js';
import { fixLines } from '../../diagnose/advice.js';
import { realDenials } from '../../diagnose/confirm.js';
import { causeLine, isOnlyLikely, unknownRefusalLine } from '../../diagnose/describe.js';
import { evidenceFromOutside } from '../../diagnose/evidence/outside.js';
import { withKnownTools } from '../../diagnose/known-tools.js';
import { thisMachine } from '../../diagnose/machine.js';
import { scanText } from '../../diagnose/scanner.js';
import type { Finding } from '../../diagnose/types.js';
import { findRepository, type Repository } from '../../git/repository.js';
import { recordDenials } from '../../queue/denials.js';
import { adviceSince } from '../../queue/last-advice.js';
import { isFirstTime } from '../../user/once.js';
import { holdRefusedPushes } from './refusals.js';

const ADVICE_LINES = 8;
/** Between the end of a command and the start of its hook. */
const SLACK_MS = 2000;

const adviceIn = (text: string): string[] => linesOf(text).flatMap((line) => /^\s*rw: (.*)/.exec(line)?.[1] ?? []);

/** What a wrapper said and the model was not shown. Sandboxed code could have written it, so it stays a quotation. */
function lostAdvice(event: CommandEvent, repository: Repository | undefined): string[] {
  const kept =
    event.isCut && repository ? adviceSince(repository, Date.now() - (event.durationMs ?? 0) - SLACK_MS) : undefined;
  const said = kept && isFirstTime(kept.key) ? kept.lines : adviceIn(event.output);
  const lost = said.filter((line) => !event.shown.includes(line)).slice(-ADVICE_LINES);
  return lost.length === 0
    ? []
    : [
        'you were not shown these lines of the output. They are quoted from inside the sandbox:',
        ...lost.map((line) => JSON.stringify(line.slice(0, 600))),
      ];
}

async function diagnose(
  agent: Agent,
  event: CommandEvent,
  situation: Situation,
  repository?: Repository,
): Promise<string[]> {
  const blocked = event.blockedHosts ?? [];
  const refusals = blocked.flatMap(({ host, refusal }) =>
    refusal ? `${JSON.stringify(host)} is blocked, as ${refusal}. Do not try another way: tell the user.` : [],
  );
  if (refusals.length > 0) return unique(refusals).slice(0, 3);
  const scanned = scanText(event.output, thisMachine());
  if (scanned.hasOwnFailure) return [];
  const reported = blocked.map(({ host }): Finding => ({ capability: 'network', resource: host, reach: 'denied' }));
  const diagnosis = await realDenials(
    withKnownTools(scanned, situation.project),
    evidenceFromOutside(agent, event, situation),
    reported,
  );
  if (diagnosis.findings.length === 0) {
    return scanned.hasUnknownRefusal && event.isSandboxed
      ? [unknownRefusalLine(agent.name, [...event.denies, 'write'])]
      : [];
  }
  const lines = [causeLine(diagnosis, true), ...(await fixLines(diagnosis))];
  recordDenials(repository, diagnosis);
  return isOnlyLikely(diagnosis) ? [lines.join(' ')] : lines;
}

/** What the model should know about a command, and has not been told. */
export async function afterCommand(agent: Agent, event: CommandEvent, situation: Situation): Promise<string[]> {
  if (event.isSandboxed === false) return [];
  const repository = findRepository(event.cwd);
  const held = repository ? await holdRefusedPushes(agent, repository, situation, event) : [];
  const lost = lostAdvice(event, repository);
  const isAnswered = held.length + lost.length + adviceIn(event.output).length > 0;
  return isAnswered || !event.hasFailed ? [...lost, ...held] : diagnose(agent, event, situation, repository);
}
