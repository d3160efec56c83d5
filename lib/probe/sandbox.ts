import { hasSandboxMarker, runningAgent } from '../agents/index.js';
import type { SandboxName } from '../agents/needs.js';
import { isHomeReadOnly } from './files.js';
import { isListenDenied, isUnixSocketDenied } from '../gate/network/sockets.js';

/** The evidence that costs no socket: a marker, or the user's own home read-only. */
export function isConfined(): boolean {
  return (hasSandboxMarker() && !runningAgent()?.keepsMarkerOutside) || isHomeReadOnly();
}

/** Whose sandbox it is, given that there is one. */
export function sandboxOwner(): SandboxName {
  return runningAgent()?.name ?? 'unknown';
}

/** Null without evidence of a sandbox. An unreachable network is none. */
export async function detectSandbox(): Promise<SandboxName | null> {
  return isConfined() || (await isListenDenied()) || (await isUnixSocketDenied(null)) ? sandboxOwner() : null;
}
