import { debug } from '../base/debug.js';
import { deferHint, fixLines } from '../diagnose/advice.js';
import { realDenials } from '../diagnose/confirm.js';
import { causeLine, isAlreadySaid, unknownRefusalLine } from '../diagnose/describe.js';
import { blockedFromHere, probesFromHere } from '../diagnose/evidence/probes.js';
import { withKnownTools } from '../diagnose/known-tools.js';
import type { Suspicion } from '../diagnose/types.js';
import { findRepository } from '../git/repository.js';
import type { Call, Ended } from '../operations/types.js';
import { situationAt } from '../probe/situation.js';
import { recordDenials } from '../queue/denials.js';
import { findReleaseTool } from '../tools/release-tools.js';
import type { Tool } from '../tools/types.js';
import { tellAgent } from './tell.js';

const UNREAD = ' rw could not read the error above: if it is about something else, mend that first.';

/** Ends a failed command's output with what was denied and the fix, or with nothing. */
export async function adviseOn(call: Call, tool: Tool | undefined, { output, cutOff, wasRead }: Ended): Promise<void> {
  const isNew = (suspicion: Suspicion): boolean => !isAlreadySaid(suspicion, output.advice);
  const release = findReleaseTool(
    call.tool === 'rw' ? { ...call, args: [call.program, ...call.args] } : call,
    output.tail,
  );
  const suspicions = [
    ...withKnownTools(output, situationAt().project),
    // git's own words may be in any language, and then only the system's error is known.
    ...(output.suspicions.some(({ capability, resource }) => capability === 'write' && resource === null) ||
    output.hasUnknownRefusal
      ? (tool?.guesses?.(call) ?? [])
          .filter((one) => one === 'git-write')
          .map((capability) => ({ capability, resource: null }))
      : []),
    ...(release && (release.looksCutOff || !wasRead) ? [{ capability: 'network', resource: null } as const] : []),
  ];
  const diagnosis = await realDenials(suspicions.filter(isNew), await probesFromHere(), cutOff.filter(isNew));
  const { sandbox, findings } = diagnosis;
  const isCutOff = findings.some(({ capability }) => capability === 'network') || output.advice.includes('network');
  const lastWord = release && isCutOff && !output.advice.includes(release.advice) ? [release.advice] : [];
  if (findings.length === 0) {
    debug('no new advice: no probe bears out a denial that has not been named');
    const isUnexplained = output.hasUnknownRefusal && output.advice === '' && sandbox !== null;
    return tellAgent(...(isUnexplained ? [unknownRefusalLine(sandbox, await blockedFromHere())] : []), ...lastWord);
  }
  recordDenials(tool?.repositoryOf ? tool.repositoryOf(call.args) : findRepository(), diagnosis);
  // Swallowed output may be hiding a real failure.
  const isCertain =
    sandbox !== null && !findings.some(({ detail, reach }) => detail === 'child-output' || reach === 'likely');
  const canDefer =
    (tool?.needsNetwork?.(call) &&
      findings.some(({ capability }) => capability === 'network' || capability === 'credentials')) ||
    (call.tool === 'git' &&
      findings.every(({ capability, resource }) => capability === 'git-write' && resource?.endsWith('/config')));
  tellAgent(
    causeLine(diagnosis) + (!wasRead ? UNREAD : isCertain ? ' That is no fault of the command or the code.' : ''),
    ...(await fixLines(diagnosis)),
    ...(canDefer && !release ? [deferHint(call)] : lastWord),
  );
}
