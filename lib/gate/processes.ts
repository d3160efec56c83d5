import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { attempt, failureOf } from '../base/errors.js';

/** Tells a process from a later one with the same id: when it started. Undefined if it has ended. */
export function birthOf(pid: number, platform = process.platform): string | undefined {
  if (!(pid > 0) || failureOf(() => process.kill(pid, 0))) return undefined;
  if (platform !== 'linux') {
    const { stdout } = spawnSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], {
      encoding: 'utf8',
      env: { TZ: 'UTC' },
    });
    return (stdout ?? '').replace(/\W/g, '');
  }
  const fields =
    attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
      ?.split(') ')
      .at(-1)
      ?.split(' ') ?? [];
  const [state, startTime = ''] = [fields[0], fields[19]];
  return state === 'Z' ? undefined : startTime;
}

/** Whether the process whose id is the first number in the file's name is gone. */
export function isAbandoned(name: string): boolean {
  return birthOf(Number(/\d+/.exec(name)?.[0])) === undefined;
}
