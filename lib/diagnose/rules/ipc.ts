import { anyOf } from '../../base/text.js';
import { REFUSAL_WORDS, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const MACH_PORT = /bootstrap_(?:check_in|look_up)|mach[_-](?:port_rendezvous|lookup)|MachPortRendezvous/;
const XPC =
  /xpc.{0,40}(?:invalid|sandbox)|Service connection became invalid|kLSServerCommunicationErr|com\.apple\.\S+ was invalidated/;
const TRUST_SERVICE = /OSStatus -26276/;
const SYSTEM_CONFIGURATION =
  /sysmond service not found|Attempted to create a NULL object|SCDynamicStore.{0,40}(?:fail|null)/;
const MACH = anyOf(MACH_PORT, XPC, TRUST_SERVICE, SYSTEM_CONFIGURATION);
const SHARED = anyOf(
  /sem_open|shm_open|shmget|semget|SemLock|\/dev\/shm|shared memory/,
  /sandbox_host_linux|socketpair|sandbox_apply/,
);

// macOS lets no sandboxed process start a setuid program, or look at other processes.
const SYSTEM_PROGRAM =
  /(?:^|[\s'"])((?:\/usr)?\/s?bin\/[\w.-]+|ps|top|sudo|crontab)['"]?: operation not permitted|not permitted: ['"]?((?:(?:\/usr)?\/s?bin\/)?(?:ps|top|sudo|crontab))\b/i;
const SYSTEM_FACTS =
  /sysctl|uv_uptime|uv_cpu_info|process list|proc_(?:list|pid)|ptrace|openpty|\/dev\/(?:ptmx|fd\/|tty)/i;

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
    'became invalid',
    'kLSServer',
    'NULL object',
    'SCDynamic',
  ],
  match(line, { before }) {
    const [, first, second] = /creat|writ|remov|unlink|chmod|\b(?:rm|cp|mv|ln)\b/i.test(line)
      ? []
      : (SYSTEM_PROGRAM.exec(line) ?? []);
    const program = first ?? second;
    if (program) return { capability: 'ipc', resource: program };
    const isShared =
      REFUSED.test(line) &&
      (SHARED.test(line) || SYSTEM_FACTS.test(line) || before.slice(-2).join().includes('SemLock'));
    if (!isShared && !MACH.test(line)) return undefined;
    return { capability: 'ipc', resource: /bootstrap_\w+ ([\w.]+)/.exec(line)?.[1] ?? null };
  },
};
