import { errorCode } from '../base/errors.js';
import { linesOf } from '../base/text.js';
import { isUnixSocketDenied } from '../gate/network/sockets.js';
import type { Reach } from '../gate/network/types.js';
import { runNow } from '../gate/run.js';
import { isWriteDenied } from './files.js';

/** Node's pipes to a child are socket pairs, which Codex breaks when its network is off. */
export function areChildPipesBroken(): boolean {
  return errorCode(runNow(['/bin/sh', '-c', ':']).error) === 'EPERM';
}

/** Runs one of macOS's own programs. `status` is null where it could not be started. */
export type RunProgram = (program: string, args: string[]) => { status: number | null; stderr: string | null };
const runProgram: RunProgram = (program, args) => {
  const { exitCode, stderr } = runNow([program, ...args]);
  return { status: exitCode, stderr: exitCode === null ? null : stderr };
};

/** Seatbelt cannot be nested, so failing to apply an empty profile shows that one is in force. */
function isUnderSeatbelt(run: RunProgram): boolean {
  return Boolean(run('/usr/bin/sandbox-exec', ['-p', '(version 1)(allow default)', '/usr/bin/true']).status);
}

/** On macOS no probe can ask for just any Mach service, so a sandbox makes the denial likely, and no more. */
export function probeIpc(platform: NodeJS.Platform, run = runProgram, resource: string | null = null): Reach {
  if (platform === 'darwin') return isUnderSeatbelt(run) ? 'likely' : 'open';
  // Nothing here says whether a Mach service or a system program can be used: those are macOS's denials.
  if (resource !== null) return 'open';
  return areChildPipesBroken() || isWriteDenied('/dev/shm') ? 'denied' : 'open';
}

/** On macOS, a keychain that can be reached answers a search for nothing with "not found" alone. Linux's is on the session bus. */
export async function isKeychainDenied(platform: NodeJS.Platform, run = runProgram): Promise<boolean> {
  if (platform !== 'darwin')
    return isUnixSocketDenied(/unix:path=([^,;]+)/.exec(process.env.DBUS_SESSION_BUS_ADDRESS ?? '')?.[1] ?? null);
  const { stderr } = run('/usr/bin/security', ['find-generic-password', '-s', 'rw-flush: no such item']);
  const isReached = stderr !== null && linesOf(stderr).every((line) => line.includes('could not be found'));
  return !isReached && isUnderSeatbelt(run);
}
