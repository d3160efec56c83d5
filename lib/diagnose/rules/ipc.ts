import { anyOf } from '../../base/text.js';
import { REFUSAL_WORDS, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const MACH_PORT = /bootstrap_(?:check_in|look_up)|mach[_-](?:port_rendezvous|lookup)|MachPortRendezvous/;
const XPC = /xpc.{0,40}(?:invalid|sandbox)|com\.apple\.\S+ was invalidated/;
const TRUST_SERVICE = /OSStatus -26276/;
const SYSTEM_CONFIGURATION =
  /sysmond service not found|Attempted to create a NULL object|SCDynamicStore.{0,40}(?:fail|null)/;
const MACH = anyOf(MACH_PORT, XPC, TRUST_SERVICE, SYSTEM_CONFIGURATION);
const SHARED = anyOf(
  /sem_open|shm_open|shmget|semget|SemLock|\/dev\/shm|shared memory/,
  /sandbox_host_linux|socketpair|sandbox_apply/,
);

export const ipc: Rule = {
  triggers: [
    ...REFUSAL_WORDS,
    'bootstrap_',
    'mach_',
    'mach-',
    'MachPort',
    'OSStatus',
    'xpc',
    'com.apple',
    'sysmond',
    'NULL object',
    'SCDynamic',
  ],
  match(line, { before }) {
    const isShared = REFUSED.test(line) && (SHARED.test(line) || before.slice(-2).join().includes('SemLock'));
    if (!isShared && !MACH.test(line)) return undefined;
    return { capability: 'ipc', resource: /bootstrap_\w+ ([\w.]+)/.exec(line)?.[1] ?? null };
  },
};
