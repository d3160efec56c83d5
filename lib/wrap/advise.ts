import { debug } from '../base/debug.js';
import { say } from '../base/output.js';
import { causeLine, deferHint, fixLines, isAlreadySaid } from '../diagnose/advice.js';
import { realDenials } from '../diagnose/confirm.js';
import { probesFromHere } from '../diagnose/evidence/probes.js';
import type { Suspicion } from '../diagnose/types.js';
import { findRepository } from '../git/repository.js';
import type { Call, Ended } from '../operations/types.js';
import { recordDenials } from '../queue/denials.js';
import type { Tool } from '../tools/types.js';

const UNREAD = ' rw could not read the error above: if it is about something else, mend that first.';

/** Ends a failed command's output with what was denied and the fix, or with nothing. */
export async function adviseOn(call: Call, tool: Tool | undefined, { output, cutOff, wasRead }: Ended): Promise<void> {
  const isNew = (suspicion: Suspicion): boolean => !isAlreadySaid(suspicion, output.advice);
  const diagnosis = await realDenials(output.suspicions.filter(isNew), await probesFromHere(), cutOff.filter(isNew));
  const { sandbox, findings } = diagnosis;
  if (findings.length === 0) return debug('no advice: no probe bears out a denial');
  recordDenials(tool?.repositoryOf ? tool.repositoryOf(call.args) : findRepository(), diagnosis);
  // Swallowed output may be hiding a real failure.
  const isCertain =
    sandbox !== null && !findings.some(({ detail, reach }) => detail === 'child-output' || reach === 'likely');
  const canDefer =
    tool?.needsNetwork?.(call) &&
    findings.some(({ capability }) => capability === 'network' || capability === 'credentials');
  say(
    causeLine(diagnosis) + (!wasRead ? UNREAD : isCertain ? ' That is no fault of the command or the code.' : ''),
    ...fixLines(diagnosis),
    ...(canDefer ? [deferHint(call)] : []),
  );
}
