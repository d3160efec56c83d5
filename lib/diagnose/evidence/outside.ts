// The evidence of an agent's hook, which runs outside the sandbox on text from inside it. It contacts no host, and
// writes nothing. It compares: what was refused or missing there, and is to be had here, was the sandbox's doing.

import { isLoopback } from '../../access/match.js';
import type { Confinement } from '../../agents/events.js';
import type { Agent, Situation } from '../../agents/types.js';
import { failureOf } from '../../base/errors.js';
import { exists, mayAccess, W_OK } from '../../gate/look.js';
import type { Reach } from '../../gate/network/types.js';
import { runNow } from '../../gate/run.js';
import { findListener } from '../../probe/listeners.js';
import type { Evidence, Finding, Suspicion } from '../types.js';
import { testFile } from './outside-files.js';
import { absolute } from './probes.js';

/** The command, as far as the evidence needs it. */
export interface CommandContext {
  event: Confinement;
  situation: Situation;
  /** Where its relative paths start. */
  folder: string;
  startedAt: number;
  /** Whether an earlier command of the session may have been meant to serve this port. */
  hasStartedServer(port: number): boolean;
}

/** Below this, a number from a sandbox's own list of processes is also some system process's here. */
const FIRST_USER_PID = 300;

const byTextAlone = ({ wording }: Suspicion): Reach => (wording === 'rare' ? 'likely' : 'open');

function testLocalPort(suspicion: Suspicion, { event, situation, hasStartedServer }: CommandContext): Finding {
  const { port, wording } = suspicion;
  const denied = [...event.denies, ...(event.mayDeny ?? [])];
  const isRefused = wording === 'rare' || wording === 'refusal';
  // macOS has one loopback for all, so there "connection refused" is true.
  if (!denied.includes('network') || (wording === 'ordinary' && situation.platform !== 'linux'))
    return { ...suspicion, reach: byTextAlone(suspicion) };
  const listener = port === undefined ? undefined : findListener(port);
  const cannotListen = listener !== 'apart' && denied.includes('listen');
  if (listener === 'here') return { ...suspicion, server: 'outside', reach: 'denied' };
  if (listener === 'apart') return { ...suspicion, server: 'sandboxed', reach: 'denied' };
  if (isRefused) return { ...suspicion, cannotListen, reach: 'denied' };
  // A server ends with the sandbox of the command that started it.
  const isLikely = port !== undefined && hasStartedServer(port);
  return { ...suspicion, cannotListen, server: 'sandboxed', reach: isLikely ? 'likely' : 'open' };
}

function testNetwork(suspicion: Suspicion, context: CommandContext): Finding {
  const { resource, detail, wording, viaProxy } = suspicion;
  const { denies, mayDeny = [], hasProxy } = context.event;
  if (isLoopback(resource) && !viaProxy) return testLocalPort(suspicion, context);
  // A bare 403 may be the server's own, and from here the proxy cannot be asked.
  if (wording === 'ordinary') return { ...suspicion, reach: 'open' };
  if (denies.includes('network')) {
    const reach = wording === 'vague' ? 'likely' : 'denied';
    return { ...suspicion, detail: detail ?? (hasProxy && !viaProxy ? 'ignores-proxy' : undefined), reach };
  }
  if (!mayDeny.includes('network')) return { ...suspicion, reach: byTextAlone(suspicion) };
  return { ...suspicion, reach: wording === 'rare' ? 'denied' : 'likely' };
}

function testSocket(
  { resource, detail, wording, isListening }: Suspicion,
  { event, folder }: CommandContext,
  agent: Agent,
): Reach {
  const isCutOff = event.denies.includes('unix-socket');
  if (detail === 'ssh-agent' || detail === 'signing') {
    const isKeptAway = isCutOff || agent.hidesSshAgent === true || wording === 'rare';
    if (isKeptAway && runNow(['ssh-add', '-l']).ok) return wording === 'vague' ? 'likely' : 'denied';
    // The agent's shell may know of an ssh agent that its hook does not. But a refused key is mostly just that.
    return isKeptAway && wording !== 'vague' ? 'likely' : 'open';
  }
  if (detail === 'gpg-agent') return wording === 'ordinary' ? 'open' : 'likely';
  if (resource !== null && !isListening) {
    // One that is not there, or that the user may not open, such as docker's, fails outside too.
    if (!mayAccess(absolute(resource, folder), W_OK)) return 'open';
    if (wording === 'ordinary') return isCutOff ? 'likely' : 'open';
  }
  if (wording === 'ordinary') return 'open';
  return isCutOff && wording !== 'vague' ? 'denied' : 'likely';
}

function testService({ resource, detail, wording }: Suspicion, { event }: CommandContext): Reach {
  if (detail === 'child-output') return event.denies.includes('listen') && wording !== 'ordinary' ? 'denied' : 'open';
  if (detail === 'socket-pair') return event.denies.includes('listen') ? 'denied' : 'open';
  if (detail === 'signal' && resource !== null)
    return Number(resource) >= FIRST_USER_PID && !failureOf(() => process.kill(Number(resource), 0))
      ? 'denied'
      : 'open';
  if (wording === 'ordinary') return detail === 'gpu' && exists(resource ?? '') ? 'denied' : 'open';
  return 'likely';
}

/** A service that runs here and is "not running" there has been hidden by the sandbox. */
function testNamedService(suspicion: Suspicion, { event }: CommandContext): Finding {
  const isCutOff = [...event.denies, ...(event.mayDeny ?? [])].includes('network');
  return {
    ...suspicion,
    reach: isCutOff && runNow(['pgrep', '-i', '--', suspicion.resource ?? '']).ok ? 'likely' : 'open',
  };
}

function test(suspicion: Suspicion, context: CommandContext, agent: Agent): Finding {
  const { capability, wording, detail } = suspicion;
  // The agent's own sandbox has started, or the hook would have said so before.
  if (detail === 'not-started')
    return { ...suspicion, detail: 'nested', reach: wording === 'ordinary' ? 'open' : 'likely' };
  // With no host named, it may be the program's own local server that hung up.
  if (detail === 'dropped' && suspicion.resource === null) return { ...suspicion, reach: 'open' };
  if (detail === 'socks' || detail === 'dropped')
    return { ...suspicion, reach: !context.event.hasProxy ? 'open' : detail === 'socks' ? 'denied' : 'likely' };
  if (detail === 'service') return testNamedService(suspicion, context);
  if (capability === 'read' || capability === 'write' || capability === 'git-write')
    return testFile(suspicion, context);
  if (capability === 'network') return testNetwork(suspicion, context);
  if (capability === 'unix-socket') return { ...suspicion, reach: testSocket(suspicion, context, agent) };
  if (capability !== 'listen') return { ...suspicion, reach: testService(suspicion, context) };
  const isKnown = context.event.denies.includes('listen') && wording !== 'vague';
  return { ...suspicion, reach: wording === 'ordinary' ? 'open' : isKnown ? 'denied' : 'likely' };
}

/** With `isInDoubt`, nothing is more than likely. Where it is not known that there was a sandbox, only rare words count. */
export function evidenceFromOutside(agent: Agent, context: CommandContext, isInDoubt = false): Evidence {
  const isKnown = context.event.isSandboxed === true;
  return {
    sandbox: agent.name,
    suspect: agent.name,
    situation: context.situation,
    async test(suspicion) {
      const finding = test(suspicion, context, agent);
      if (finding.reach === 'open' || (isKnown && !isInDoubt)) return finding;
      const isCompared = finding.reach === 'denied' && /write$/.test(finding.capability);
      return { ...finding, reach: isKnown || isCompared ? 'likely' : byTextAlone(suspicion) };
    },
  };
}
