import { hasAgentSign, hasSandboxMarker, runningAgent } from '../agents/index.js';
import type { SandboxName } from '../agents/needs.js';
import { isListenDenied, isUnixSocketDenied } from '../gate/network/sockets.js';
import { isHomeReadOnly } from './files.js';

/** Whether this process is in a sandbox, as far as that can be told at once. All else here builds on it. */
export function isSandboxed(): boolean {
  return (hasSandboxMarker() && !runningAgent()?.keepsMarkerOutside) || isHomeReadOnly();
}

/** An agent's command, inside its sandbox or let out of it. */
export const isAgentsCommand = (): boolean => hasAgentSign() || isSandboxed();

/** Whose sandbox it is, given that there is one. */
export function sandboxOwner(): SandboxName {
  return runningAgent()?.name ?? 'unknown';
}

/** The same with its name, and with the sockets tried too. Null without evidence: an unreachable network is none. */
export async function detectSandbox(): Promise<SandboxName | null> {
  return isSandboxed() || (await isListenDenied()) || (await isUnixSocketDenied(null)) ? sandboxOwner() : null;
}
