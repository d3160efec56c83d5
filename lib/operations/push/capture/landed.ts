import { realDenials } from '../../../diagnose/confirm.js';
import { causeLine } from '../../../diagnose/describe.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { say } from '../../../gate/show.js';
import type { Call, Ended } from '../../types.js';
import type { PushContext } from './context.js';
import { retireCovered } from './retire.js';

async function reportUnrecorded({ output }: Ended): Promise<void> {
  const writes = output.suspicions.filter(({ capability }) => capability === 'git-write');
  if (writes.length === 0) return;
  const diagnosis = await realDenials(writes, await probesFromHere());
  if (diagnosis.findings.length === 0) return;
  say('the push landed: the remote has it, and there is no need to push again.');
  say(`only the local record of it (upstream or tracking ref) is missing: ${causeLine(diagnosis)}`);
  say('until the upstream is set, name the remote and the branch in each push and pull.');
}

export async function afterLanding(pushes: readonly PushContext[], call: Call, ended: Ended): Promise<void> {
  await reportUnrecorded(ended);
  for (const push of pushes) await retireCovered(push, call.startedAt ?? performance.timeOrigin);
}
