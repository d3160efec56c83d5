import { spawnSync } from 'node:child_process';
import { errorCode } from '../base/errors.js';
import { isWriteDenied } from './files.js';
import { isUnixSocketDenied } from './sockets.js';

/** Node's pipes to a child are socket pairs, which Codex breaks when its network is off. */
export function areChildPipesBroken(): boolean {
  return errorCode(spawnSync('/bin/sh', ['-c', ':']).error) === 'EPERM';
}

/** Seatbelt cannot be nested, so failing to apply an empty profile shows that one is in force. */
function isUnderSeatbelt(): boolean {
  const args = ['-p', '(version 1)(allow default)', '/usr/bin/true'];
  return Boolean(spawnSync('/usr/bin/sandbox-exec', args, { stdio: 'ignore', timeout: 1000 }).status);
}

export function isIpcDenied(platform: NodeJS.Platform): boolean {
  return platform === 'darwin' ? isUnderSeatbelt() : areChildPipesBroken() || isWriteDenied('/dev/shm');
}

/** The Linux keyring is reached over the session bus. */
export async function isKeychainDenied(platform: NodeJS.Platform): Promise<boolean> {
  if (platform === 'darwin') return isUnderSeatbelt();
  return isUnixSocketDenied(/unix:path=([^,;]+)/.exec(process.env.DBUS_SESSION_BUS_ADDRESS ?? '')?.[1] ?? null);
}
