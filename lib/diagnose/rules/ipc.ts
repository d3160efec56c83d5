import { anyOf } from '../../base/text.js';
import { REFUSAL_WORDS, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const SHARED = anyOf(
  /sem_open|shm_open|shmget|semget|SemLock|\/dev\/shm|shared memory/,
  /sandbox_host_linux|socketpair/,
);

// macOS lets no sandboxed process start a setuid program, or look at other processes.
const SYSTEM_PROGRAM =
  /(?:^|[\s'"])((?:\/usr)?\/s?bin\/[\w.-]+|ps|top|sudo|crontab)['"]?: operation not permitted|not permitted: ['"]?((?:(?:\/usr)?\/s?bin\/)?(?:ps|top|sudo|crontab))\b/i;
const SYSTEM_FACTS =
  /sysctl|setpriority|task_for_pid|IOServiceOpen|out of pty|uv_uptime|uv_cpu_info|process list|proc_(?:list|pid)|ptrace|openpty|\/dev\/(?:ptmx|fd\/|tty)/i;

export const ipc: Rule = {
  triggers: REFUSAL_WORDS,
  match(line, { before }) {
    const [, first, second] = /creat|writ|remov|unlink|chmod|\b(?:rm|cp|mv|ln)\b/i.test(line)
      ? []
      : (SYSTEM_PROGRAM.exec(line) ?? []);
    const program = first ?? second;
    if (program) return { capability: 'ipc', resource: program, wording: 'refusal' };
    // Python names the call above the error.
    if (/^PermissionError[^/]*$/.test(line) && /\.send(?:all)?\(/.test(before.slice(-2).join()))
      return { capability: 'ipc', resource: null, detail: 'socket-pair', wording: 'refusal' };
    const isShared =
      REFUSED.test(line) &&
      (SHARED.test(line) || SYSTEM_FACTS.test(line) || before.slice(-2).join().includes('SemLock'));
    return isShared ? { capability: 'ipc', resource: null, wording: 'refusal' } : undefined;
  },
};
