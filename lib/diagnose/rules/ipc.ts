import { REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const MACH =
  /bootstrap_(?:check_in|look_up)|mach[_-](?:port_rendezvous|lookup)|MachPortRendezvous|OSStatus -26276|xpc.{0,40}(?:invalid|sandbox)|com\.apple\.\S+ was invalidated|sysmond service not found|Attempted to create a NULL object|SCDynamicStore.{0,40}(?:fail|null)/i;
const SHARED =
  /sem_open|shm_open|shmget|semget|SemLock|\/dev\/shm|shared memory|sandbox_host_linux|socketpair|sandbox_apply/i;

export const ipc: Rule = {
  triggers:
    'bootstrap_|mach_port|MachPort|mach-lookup|mach_lookup|OSStatus|xpc_conn|XPC conn|XPC error|com.apple|sysmond|NULL object|SCDynamic|SemLock'.split(
      '|',
    ),
  match(line, before) {
    const isShared = REFUSED.test(line) && (SHARED.test(line) || (before.at(-1) ?? '').includes('SemLock'));
    if (!isShared && !MACH.test(line)) return undefined;
    return { capability: 'ipc', resource: /bootstrap_\w+ ([\w.]+)/.exec(line)?.[1] ?? null };
  },
};
