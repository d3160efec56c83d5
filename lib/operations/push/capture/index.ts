import { isGarbled } from '../../../base/text.js';
import { realDenials } from '../../../diagnose/confirm.js';
import { causeLine } from '../../../diagnose/describe.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { say } from '../../../gate/show.js';
import { invokedRepository, parseInvocation } from '../../../git/invocation.js';
import { hasQueueFiles } from '../../../queue/places.js';
import type { Blocked, Call, Ended } from '../../types.js';
import type { PushEntry } from '../entry.js';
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

async function afterLanding(pushes: readonly PushContext[], call: Call, ended: Ended): Promise<void> {
  await reportUnrecorded(ended);
  for (const push of pushes) await retireCovered(push, call.startedAt ?? performance.timeOrigin);
}

const UNRECORDED =
  /could not (lock|write) config file|unable to write upstream|update_ref failed for ref 'refs\/remotes/;

/** Every push passes through here, so the rest is loaded only for one that failed or that has a queue to settle. */
export async function after(call: Call, ended: Ended): Promise<Blocked<PushEntry> | 'handled' | undefined> {
  const { tail } = ended.output;
  const invocation = parseInvocation(call.args);
  const repository = invokedRepository(invocation);
  const isUnrecorded = UNRECORDED.test(tail) && !tail.includes('failed to push some refs');
  const hasLanded = ended.code === 0 || isUnrecorded;
  // If the repository's path is not UTF-8, rw cannot queue the push, but can still explain the failure.
  if (!hasLanded && (invocation.globals.some(isGarbled) || (!repository && isGarbled(process.cwd())))) return undefined;
  if (!repository || (hasLanded && !isUnrecorded && !hasQueueFiles(repository))) return 'handled';
  const pushes = await (await import('./context.js')).openPushes(call, repository, { hasLanded });
  if (!pushes) return hasLanded ? 'handled' : undefined;
  if (!hasLanded) return (await (await import('./blocked.js')).findBlockedPush(pushes, call, ended)) ?? 'handled';
  await afterLanding(pushes, call, ended);
  return 'handled';
}
