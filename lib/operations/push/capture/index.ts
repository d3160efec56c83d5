import { isGarbled } from '../../../base/text.js';
import { invokedRepository, parseInvocation } from '../../../git/invocation.js';
import { hasQueueFiles } from '../../../queue/places.js';
import type { Blocked, Call, Ended } from '../../types.js';
import type { PushEntry } from '../entry.js';

const UNRECORDED =
  /could not (lock|write) config file|unable to write upstream|update_ref failed for ref 'refs\/remotes/;

/** Every push passes through here, so the rest is loaded only for one that failed or that has a queue to settle. */
export async function after(call: Call, ended: Ended): Promise<Blocked<PushEntry> | 'handled' | undefined> {
  const { tail } = ended.output;
  const invocation = parseInvocation(call.args);
  const repository = invokedRepository(invocation);
  const isUnrecorded = UNRECORDED.test(tail) && !tail.includes('failed to push some refs');
  const hasLanded = ended.code === 0 || isUnrecorded;
  // Where Node cannot spell the way to the repository, the failure can still be explained.
  if (!hasLanded && (invocation.globals.some(isGarbled) || (!repository && isGarbled(process.cwd())))) return undefined;
  if (!repository || (hasLanded && !isUnrecorded && !hasQueueFiles(repository))) return 'handled';
  const pushes = await (await import('./context.js')).openPushes(call, repository, { hasLanded });
  if (!pushes) return hasLanded ? 'handled' : undefined;
  if (!hasLanded) return (await (await import('./blocked.js')).findBlockedPush(pushes, call, ended)) ?? 'handled';
  await (await import('./landed.js')).afterLanding(pushes, call, ended);
  return 'handled';
}
