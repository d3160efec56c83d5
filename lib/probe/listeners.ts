// Who listens on a local port, learnt without connecting to it.

import { linesOf } from '../base/text.js';
import { listFolder, readLink } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { runNow } from '../gate/run.js';

const LISTENING = '0A';

function listensIn(pid: string, port: number): boolean {
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  return ['tcp', 'tcp6']
    .flatMap((table) => linesOf(readSmallText(`/proc/${pid}/net/${table}`) ?? ''))
    .map((row) => row.trim().split(/\s+/))
    .some(([, address, , state]) => state === LISTENING && address?.endsWith(suffix));
}

/** `apart` is a process with a network of its own, such as a sandboxed command. Undefined where that cannot be learnt. */
export function findListener(port: number): 'here' | 'apart' | 'nobody' | undefined {
  const networkOf = (pid: string): string | undefined => readLink(`/proc/${pid}/ns/net`);
  if (networkOf('self') === undefined) {
    const { ok, error } = runNow(['lsof', '-nP', '-t', `-iTCP:${port}`, '-sTCP:LISTEN']);
    return error ? undefined : ok ? 'here' : 'nobody';
  }
  if (listensIn('self', port)) return 'here';
  const pids = listFolder('/proc').filter((name) => /^\d+$/.test(name));
  const networks = new Map(pids.map((pid) => [networkOf(pid), pid]));
  return [...networks].some(([network, pid]) => network && listensIn(pid, port)) ? 'apart' : 'nobody';
}
