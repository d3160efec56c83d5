import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { failureOf, UserError } from '../base/errors.js';
import { abbreviateHome, stateDir } from '../base/paths.js';
import { listFolder } from '../gate/look.js';
import { birthOf } from '../gate/processes.js';
import { makeFolder, remove, writeQuickly } from '../gate/write.js';

const claimOf = (pid: number): string => `${pid}-${birthOf(pid) ?? 'ended'}`;

/**
 * Each contender leaves a claim named after its process, and holds the lock if it then sees no other live claim.
 * Unlike a lock that expires by age, this one is free the moment its holder dies, and is never taken from a live one.
 */
function tryClaim(folder: string, claim: string): boolean {
  const problem = failureOf(() => (makeFolder(folder), writeQuickly(join(folder, claim), '')));
  if (problem) {
    const why = problem === 'ENOSPC' ? 'the disk is full' : 'it is read-only';
    throw new UserError(
      `cannot write to ${abbreviateHome(stateDir())}: ${why}. Mend that, or point XDG_STATE_HOME at another folder`,
    );
  }
  for (const other of listFolder(folder)) {
    if (other !== claim && other !== claimOf(Number.parseInt(other))) remove(join(folder, other));
  }
  if (listFolder(folder).every((name) => name === claim)) return true;
  remove(join(folder, claim));
  return false;
}

/** Resolves to 'busy' when another process still holds the lock after `patienceMs`. */
export async function withLock<T>(name: string, patienceMs: number, work: () => Promise<T>): Promise<T | 'busy'> {
  const folder = join(stateDir(), 'locks', name);
  const claim = claimOf(process.pid);
  const deadline = Date.now() + patienceMs;
  while (!tryClaim(folder, claim)) {
    if (Date.now() > deadline) return 'busy';
    await sleep(10 + Math.random() * 60);
  }
  try {
    return await work();
  } finally {
    remove(join(folder, claim));
  }
}
