import { readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { attempt, failureOf } from './errors.js';
import { listFolder, lstat, remove } from './files.js';

/** Whether the process that made a file at time `since` still runs. Process ids are reused after a reboot. */
function isRunning(pid: number, since: number): boolean {
  if (!(pid > 0) || since < Date.now() - (uptime() + 60) * 1000) return false;
  if (failureOf(() => process.kill(pid, 0))) return false;
  const isZombie = attempt(() => /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
  return !isZombie;
}

/** Whether the process whose id is the first number in the file's name is gone. */
export function isAbandoned(folder: string, name: string): boolean {
  const stats = lstat(join(folder, name));
  return !stats || !isRunning(Number(/\d+/.exec(name)?.[0]), stats.mtimeMs);
}

export function removeAbandoned(folder: string): void {
  for (const name of listFolder(folder)) {
    if (isAbandoned(folder, name)) attempt(() => remove(join(folder, name)));
  }
}
