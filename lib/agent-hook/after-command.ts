import { basename, dirname } from 'node:path';
import type { CommandEvent } from '../agents/events.js';
import { markOf } from '../agents/history.js';
import type { Agent, Situation } from '../agents/types.js';
import { swallow } from '../base/debug.js';
import { EXIT } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { lineage } from '../base/paths.js';
import { linesOf } from '../base/text.js';
import { adviceLines } from '../diagnose/advice.js';
import { CommandLine } from '../diagnose/command.js';
import { realDenials } from '../diagnose/confirm.js';
import { causeLine, isOnlyLikely, sandboxTitle } from '../diagnose/describe.js';
import { evidenceFromOutside } from '../diagnose/evidence/outside.js';
import { withCommandLine } from '../diagnose/implied.js';
import { withKnownTools } from '../diagnose/known-tools.js';
import { thisMachine } from '../diagnose/machine.js';
import { scanText } from '../diagnose/scanner.js';
import { STALE_FILES, staleFileLines } from '../diagnose/stale-files.js';
import type { Finding, Scanned, Suspicion } from '../diagnose/types.js';
import { exists, mayAccess, W_OK } from '../gate/look.js';
import { findRepository, type Repository } from '../git/repository.js';
import { declineHost } from '../grant/declined.js';
import { recordDenials } from '../queue/denials.js';
import { adviceSince } from '../queue/last-advice.js';
import { hasQueueFiles } from '../queue/places.js';
import { toldSince } from '../queue/told.js';
import { wordReason } from '../reasons/index.js';
import { nearMiss } from '../shell/exclusions.js';
import { forgetOldNotes } from '../user/notes.js';
import { isFirstTime } from '../user/said.js';
import { doubtAbout, type AgentCall } from './doubts.js';
import { backgroundEvents, hasStartedServer, redirectedErrors, watchBackground } from './logs.js';
import { startOf } from './memory.js';
import { holdRefusedPushes } from './refusals.js';

const ADVICE_LINES = 5;
const PASSED = /\b[1-9]\d* pass(ed|ing)\b|^(#|ℹ) fail 0$|^test result: ok|\bBUILD SUCCESS|^OK$/m;
const FAILED = /\b[1-9]\d* (fail(ed|ing|ures?)|errors?)\b|^(#|ℹ) fail [1-9]|\bFAIL/m;

const adviceIn = (text: string): string[] => [...text.matchAll(/^ {0,8}rw: (.*)/gm)].map(([, line = '']) => line);

/** What a wrapper said and the model was not shown. Sandboxed code could have written it, so it stays a quotation. */
function lostAdvice({ event, line }: AgentCall, repository: Repository | undefined): string[] {
  const kept = repository && adviceSince(repository, startOf(event));
  const isNew = kept && isFirstTime(kept.key);
  const said = isNew && (event.isCut || line.mayHideOutput) ? kept.lines : adviceIn(event.output);
  const lost = said.slice(-ADVICE_LINES).filter((one) => !event.shown.includes(one));
  if (lost.length === 0) return [];
  return [
    'you were not shown these lines, from inside the sandbox:',
    ...lost.map((one) => JSON.stringify(one.slice(0, 600))),
  ];
}

/** A wrapper cannot know that the user said no, and has recorded the host for `rw grant`. */
async function heedRefusals(
  { agent, event: { blockedHosts = [] } }: AgentCall,
  repository: Repository | undefined,
): Promise<string[]> {
  const refused = blockedHosts
    .flatMap(({ host, refusal: code }) => (code ? { code, host, agent: agent.title } : []))
    .slice(0, 3);
  for (const { host } of refused) if (repository) await declineHost(repository, host).catch(swallow);
  return unique(
    refused.map(
      (refusal) =>
        `${JSON.stringify(refusal.host)} is blocked, as ${wordReason(refusal)}. Do not try another way: tell the user.`,
    ),
  );
}

/** The exit code says little: agents add `| tail` and `|| true` to most commands. */
function mayHaveFailed({ event, line }: AgentCall, { tail }: Scanned): boolean {
  if (event.hasFailed === true || event.hasTimedOut) return true;
  return (event.hasFailed === undefined || line.hidesStatus) && !(PASSED.test(tail) && !FAILED.test(tail));
}

/** `told` are the capabilities that a wrapper has spoken of, with better evidence. */
async function diagnose(call: AgentCall, scanned: Scanned, told: string[], repository?: Repository): Promise<string[]> {
  const { agent, event, line, situation, session } = call;
  const isUntold = ({ capability }: Suspicion): boolean => !told.includes(capability);
  // Beside a failed assertion, a common error is mostly one that a test has asked for.
  const counts = (one: Suspicion): boolean => isUntold(one) && (!scanned.hasOwnFailure || one.wording === 'rare');
  const context = {
    event,
    situation,
    folder: line.folder,
    startedAt: startOf(event),
    hasStartedServer: (port: number) => hasStartedServer(session, port),
  };
  const reported = (event.blockedHosts ?? []).map(({ host }): Finding => ({
    capability: 'network',
    resource: host,
    reach: 'denied',
  }));
  const suspicions = withCommandLine(scanned.suspicions, line, event.exitCode).filter(counts);
  const diagnosis = await realDenials(
    withKnownTools({ ...scanned, suspicions }, situation.project),
    evidenceFromOutside(agent, context, line.mayQuoteUnseen),
    reported.filter(isUntold),
  );
  if (told.length > 0) diagnosis.findings = diagnosis.findings.filter(({ reach }) => reach === 'denied');
  if (diagnosis.findings.length === 0) return told.length > 0 ? [] : doubtAbout(call, { ...scanned, suspicions });

  const which = call.log
    ? `for the background command that writes to ${JSON.stringify(basename(call.log).slice(-40))}, `
    : '';
  const cause = which + causeLine(diagnosis, true);
  // A guess that has not helped is not repeated, and nor is what a growing log has shown before.
  if ((call.log || isOnlyLikely(diagnosis)) && !isFirstTime(`${session} ${call.log ?? line.essence} ${cause}`))
    return [];
  // Nobody tells a hook if the user has refused a host to a command in the background.
  const findings = diagnosis.findings.filter(({ viaProxy }) => !(call.log && viaProxy));
  if (event.isSandboxed && !line.mayQuoteUnseen) recordDenials(repository, { ...diagnosis, findings });
  const goal = call.log && 'for that command';
  return adviceLines(diagnosis, cause, { goal, command: line.words, canAsk: event.canAsk });
}

/** The restoring command would erase an edit, so the words count only where they are certainly git's. */
function staleFiles({ agent, event, line }: AgentCall, { worktree }: Repository): string[] {
  const verbs = line.gitVerbs.filter((verb) => !/^(status|branch|fetch|rev-parse)$/.test(verb));
  if (verbs.length === 0 || event.denies.includes('write')) return [];
  return staleFileLines({
    ...{ output: linesOf(event.output).filter(line.isOwn).join('\n'), worktree, sandbox: sandboxTitle(agent.name) },
    hasFinished:
      verbs.every((verb) => /^(switch|checkout|restore)$/.test(verb)) ||
      (event.hasFailed === false && !line.hidesStatus),
    isDenied: (path) => mayAccess(lineage(dirname(path)).find(exists) ?? '/', W_OK),
  });
}

/** Says nothing of a queued push: it may be held, and the agent must not learn how to run it unsandboxed. */
async function exclusionLine(
  { agent, event, line, situation, session }: AgentCall,
  repository?: Repository,
): Promise<string[]> {
  const { exclusions } = await agent.cures(situation);
  const isQueued =
    repository && hasQueueFiles(repository) && (event.exitCode === EXIT.queued || markOf(line.text).isPush);
  const why = exclusions && event.isSandboxed && !isQueued && nearMiss(line.text, exclusions);
  return why && isFirstTime(`${session} ${why}`) ? [why] : [];
}

async function explain(call: AgentCall, repository: Repository | undefined): Promise<string[]> {
  const { event, line } = call;
  const lost = lostAdvice(call, repository);
  const scanned = scanText(event.output + redirectedErrors(call, startOf(event)), thisMachine(), line.isOwn);
  const hasSpoken = lost.length > 0 || (scanned.hasAdvice && !line.onlyQuotes);
  const told = hasSpoken ? toldSince(repository, startOf(event)).map(({ about }) => about) : [];
  if (told.includes(STALE_FILES)) return lost;
  const stale = repository && event.isSandboxed ? staleFiles(call, repository) : [];
  if (stale.length > 0) return stale;
  // If a wrapper gave advice and could not record its topics, assume that it covered everything.
  if ((hasSpoken && told.length === 0) || !mayHaveFailed(call, scanned)) return lost;
  const lines = await diagnose(call, scanned, told, repository);
  const exclusion = lines.length + told.length > 0 ? await exclusionLine(call, repository) : [];
  return [...(lost.length > 0 ? lost : lines), ...exclusion];
}

/** What the model should know about a command that may have run in a sandbox, and has not been told. */
export async function afterCommand(
  agent: Agent,
  event: CommandEvent,
  situation: Situation,
  session: string,
): Promise<string[]> {
  const call = { agent, event, situation, session, line: new CommandLine(event.command ?? '', event.cwd) };
  forgetOldNotes();
  watchBackground(call, startOf(event));
  const repository = findRepository(event.cwd);
  const held = repository ? await holdRefusedPushes(agent, repository, situation, event) : [];
  const refusals = await heedRefusals(call, repository);
  if (held.length + refusals.length === 0) return explain(call, repository);
  return held.length > 0 ? held : refusals;
}

/** The same for the commands that the session has left running. */
export async function afterBackground(agent: Agent, situation: Situation, session: string): Promise<string[]> {
  for (const event of backgroundEvents(session)) {
    const call = { agent, event, situation, session, log: event.file, line: new CommandLine('', event.cwd) };
    const lines = await explain(call, findRepository(event.cwd));
    if (lines.length > 0 && isFirstTime(`${session} ${event.file} ${lines.join()}`)) return lines;
  }
  return [];
}
