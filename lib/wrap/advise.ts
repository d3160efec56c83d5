import { dirname } from 'node:path';
import { debug } from '../base/debug.js';
import { adviceLines, deferHint } from '../diagnose/advice.js';
import { realDenials } from '../diagnose/confirm.js';
import { causeLine, sandboxTitle, unknownRefusalLine } from '../diagnose/describe.js';
import { blockedFromHere, probesFromHere } from '../diagnose/evidence/probes.js';
import { withKnownTools } from '../diagnose/known-tools.js';
import { STALE_FILES, staleFileLines } from '../diagnose/stale-files.js';
import type { Diagnosis, Finding, Scanned, Suspicion } from '../diagnose/types.js';
import { invokedRepository, parseInvocation } from '../git/invocation.js';
import { findRepository } from '../git/repository.js';
import { situationAt } from '../git/situation.js';
import type { Call, Ended } from '../operations/types.js';
import { isWriteDenied } from '../probe/files.js';
import { sandboxOwner } from '../probe/sandbox.js';
import { recordDenials } from '../queue/denials.js';
import { toldSince, type Topic } from '../queue/told.js';
import { findReleaseTool } from '../tools/release-tools.js';
import type { Tool } from '../tools/types.js';
import { noteTold, tellAgent, topicOf } from './tell.js';

const UNREAD = ' rw could not read the error above: if it is about something else, mend that first.';
const RELEASE: Topic = { about: 'release', resource: null };
const ANY_NETWORK: Suspicion = { capability: 'network', resource: null };

const isAboutNetwork = ({ capability }: Suspicion): boolean => capability === 'network';

/** Whether an inner wrapper has named this. If it could not record its topics, it is assumed to have covered all. */
function toldDuring(call: Call, { output }: Ended): (topic: Topic) => boolean {
  if (!output.hasAdvice) return () => false;
  const told = toldSince(findRepository(), call.startedAt || performance.timeOrigin);
  return ({ about, resource }) =>
    told.length === 0 || told.some((one) => one.about === about && (resource === null || one.resource === resource));
}

/** A host that could not be probed, as that would ask the user again, is blamed only if the tool complains of it. */
function cutOffFindings({ output, cutOff, wasRead }: Ended): Finding[] {
  return cutOff.filter(({ reach }) => reach !== 'likely' || !wasRead || output.suspicions.some(isAboutNetwork));
}

/** git's own words may be in any language, and then only the system's error is known. */
function guessesAtGit(call: Call, tool: Tool | undefined, { output }: Ended): Suspicion[] {
  const isUnnamed = output.suspicions.some(({ capability, resource }) => capability === 'write' && resource === null);
  const mayWrite = (isUnnamed || output.hasUnknownRefusal) && tool?.guesses?.(call).includes('git-write');
  return mayWrite ? [{ capability: 'git-write', resource: null }] : [];
}

function canDefer(call: Call, tool: Tool | undefined, { findings }: Diagnosis): boolean {
  if (call.tool === 'git')
    return findings.every(({ capability, resource }) => capability === 'git-write' && resource?.endsWith('/config'));
  const isCutOff = findings.some(({ capability }) => capability === 'network' || capability === 'credentials');
  return isCutOff && tool?.needsNetwork?.(call) === true;
}

/** Ends a failed command's output with what was denied and the fix, or with nothing. */
export async function adviseOn(call: Call, tool: Tool | undefined, ended: Ended): Promise<void> {
  const { output, wasRead } = ended;
  const isTold = toldDuring(call, ended);
  const isNew = (suspicion: Suspicion): boolean => !isTold(topicOf(suspicion));
  const command = [call.tool === 'rw' ? call.program : call.tool, ...call.args];
  const release = findReleaseTool(call.tool === 'rw' ? { ...call, args: command } : call, output.tail);
  const suspicions = [
    ...withKnownTools(output, situationAt().project),
    ...guessesAtGit(call, tool, ended),
    ...(release?.looksCutOff ? [ANY_NETWORK] : []),
  ];
  const evidence = await probesFromHere();
  const diagnosis = await realDenials(suspicions.filter(isNew), evidence, cutOffFindings(ended).filter(isNew));
  const { sandbox, findings } = diagnosis;
  // Without the output rw cannot name a cause. The release tool's recipe still helps in any sandbox with no network.
  const hasNoNetwork = release && !wasRead && sandbox !== null && (await blockedFromHere()).includes('network');
  const isCutOff = hasNoNetwork || findings.some(isAboutNetwork) || !isNew(ANY_NETWORK);
  const wayRound = release && isCutOff && !isTold(RELEASE) ? release.advice : undefined;
  noteTold([...findings.map(topicOf), ...(wayRound ? [RELEASE] : [])]);
  if (findings.length === 0) {
    debug('no new advice: no probe bears out a denial that has not been named');
    if (wayRound) return tellAgent(wayRound);
    const isUnexplained = output.hasUnknownRefusal && !output.hasAdvice && sandbox !== null;
    return isUnexplained ? tellAgent(unknownRefusalLine(sandbox, await blockedFromHere())) : undefined;
  }
  recordDenials(tool?.repositoryOf ? tool.repositoryOf(call.args) : findRepository(), diagnosis);
  // Swallowed output may be hiding a real failure.
  const isCertain =
    sandbox !== null && !findings.some(({ detail, reach }) => detail === 'child-output' || reach === 'likely');
  const cause = causeLine(diagnosis) + (!wasRead ? UNREAD : isCertain ? ' That is no fault of the command.' : '');
  const otherwise = canDefer(call, tool, diagnosis) ? deferHint(call) : undefined;
  tellAgent(...(await adviceLines(diagnosis, cause, { command, otherwise, instead: wayRound })));
}

/** Whether git has left files stale, which has then been said. */
export function adviseOnStaleFiles(call: Call, { tail }: Scanned, exitCode: number | null): boolean {
  const invocation = parseInvocation(call.args);
  const { worktree } = invokedRepository(invocation) ?? {};
  // Where the whole project is read-only, the general advice says so.
  if (!worktree || !tail.includes(': unable to ') || isWriteDenied(worktree)) return false;
  const lines = staleFileLines({
    ...{ output: tail, worktree, sandbox: sandboxTitle(sandboxOwner()) },
    hasFinished: exitCode === 0 || /^(switch|checkout|restore)$/.test(invocation.verb),
    isDenied: (path) => isWriteDenied(path) || isWriteDenied(dirname(path)),
  });
  noteTold(lines.length > 0 ? [{ about: STALE_FILES, resource: null }] : []);
  tellAgent(...lines);
  return lines.length > 0;
}
