import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isLoopback } from '../../access/match.js';
import { runningAgent } from '../../agents/index.js';
import type { Capability, Detail } from '../../agents/needs.js';
import type { Situation } from '../../agents/types.js';
import { expandHome, isWithin } from '../../base/paths.js';
import { exists, realPath } from '../../gate/look.js';
import { proxyFor } from '../../gate/network/proxy.js';
import { isListenDenied, isUnixSocketDenied } from '../../gate/network/sockets.js';
import { situationAt } from '../../git/situation.js';
import { isHomeReadOnly, isPlaceholder, isReadDenied, isWriteDenied } from '../../probe/files.js';
import { gpgHome, isGpgAgentAway } from '../../probe/keys.js';
import { probeAnyNetwork, probeEndpoint } from '../../probe/network.js';
import { detectSandbox, sandboxOwner } from '../../probe/sandbox.js';
import { areChildPipesBroken, isKeychainDenied, probeIpc } from '../../probe/services.js';
import type { Evidence, Finding, Suspicion } from '../types.js';
import { withRealCache } from './redirected.js';

export const absolute = (path: string, cwd = process.cwd()): string => resolve(cwd, expandHome(path));

async function probeNetwork(suspicion: Suspicion): Promise<Finding> {
  const { resource: host, port = 443, viaProxy } = suspicion;
  const isOrdinary = suspicion.wording === 'ordinary';
  // From in here, a server that is hidden looks like one that is not running. An agent's hook can tell them apart.
  if (isOrdinary && isLoopback(host)) return { ...suspicion, reach: 'open' };
  const proxy = proxyFor(host ?? '', port === 80 ? 'http' : 'https');
  // A plain 403 counts only where a proxy could have sent it.
  if (isOrdinary && viaProxy && !proxy) return { ...suspicion, reach: 'open' };
  const detail = suspicion.detail ?? (proxy && !viaProxy && !isLoopback(host) ? 'ignores-proxy' : undefined);
  if (host === null) return { ...suspicion, detail, reach: await probeAnyNetwork() };
  const reach = await probeEndpoint({ host, port, proxy: viaProxy ? proxy : undefined });
  const cannotListen = isLoopback(host) && (await isListenDenied());
  // Where the proxy could not be probed, rely on the error text.
  const byWords = isOrdinary ? 'open' : suspicion.wording === 'vague' ? 'likely' : 'denied';
  return { ...suspicion, detail, cannotListen, reach: reach === 'likely' ? byWords : reach };
}

/** A denial inside the project is of one protected name, or else the whole sandbox is read-only. */
function placeOf(path: string | undefined, { project }: Situation): Partial<Suspicion> {
  if (path === undefined || !isWithin(realPath(path), project)) return {};
  if (isWriteDenied(project)) return { capability: 'write', resource: project, detail: 'read-only' };
  if (/\/\.git(\/|$)/.test(path)) return {};
  return { detail: isPlaceholder(path) ? 'masked' : 'protected' };
}

export function probeFiles(suspicion: Suspicion, situation: Situation): Finding {
  const { capability, resource, detail, isFolder } = suspicion;
  const verdict = (isDenied: boolean, more?: Partial<Suspicion>): Finding => ({
    ...suspicion,
    ...(isDenied && more),
    reach: isDenied ? 'denied' : 'open',
  });
  if (capability === 'git-write') {
    // Git changes a file by renaming its lock over it, which fails where only the file is protected.
    const path = resource === null ? situation.commonDir : absolute(resource.replace(/(\/config)\.lock$/, '$1'));
    return verdict(path !== undefined && isWriteDenied(path), placeOf(path, situation));
  }
  if (resource === null)
    return verdict(
      capability === 'write' && (detail === 'temp' ? [tmpdir(), '/tmp', homedir()] : [homedir()]).some(isWriteDenied),
    );
  const path = absolute(resource);
  if (suspicion.hidesReason && !exists(dirname(path))) return verdict(false);
  if (detail === 'masked' && suspicion.wording === 'vague') return verdict(isPlaceholder(path));
  // An `open` that failed does not say in which mode.
  if (isReadDenied(path) && (capability === 'read' || !isFolder)) {
    return verdict(true, {
      capability: 'read',
      ...(isPlaceholder(path) && isWithin(path, situation.project) && { detail: 'masked' }),
    });
  }
  // A file that can be read, and was refused all the same, was being written.
  const isWrite = capability === 'write' || suspicion.mayBeWrite === true;
  return verdict(isWrite && isWriteDenied(path), { capability: 'write', ...placeOf(path, situation) });
}

/** A signer's complaint may be about its agent, or about a key that it cannot see. */
async function probeSigning(suspicion: Suspicion): Promise<Finding> {
  const isGpg = suspicion.detail === 'gpg-agent';
  const key = isGpg ? join(gpgHome(), 'private-keys-v1.d') : suspicion.keyFile?.replace(/\.pub$/, '');
  if (key && isReadDenied(absolute(key)))
    return { capability: 'read', resource: key, detail: 'signing-key', reach: 'denied' };
  const socket = isGpg ? null : suspicion.resource;
  const isDenied = isGpg
    ? suspicion.wording !== 'ordinary' &&
      isGpgAgentAway() &&
      (isWriteDenied(gpgHome()) || (await isUnixSocketDenied(null)))
    : await isUnixSocketDenied(socket && absolute(socket));
  // A sandbox that takes SSH_AUTH_SOCK away leaves nothing to try.
  const isTakenAway = !isGpg && socket === null && runningAgent()?.hidesSshAgent === true;
  return { ...suspicion, reach: isDenied ? 'denied' : isTakenAway ? 'likely' : 'open' };
}

async function probeService({ capability, resource, detail, isListening }: Suspicion): Promise<boolean> {
  if (capability === 'listen') return isListenDenied();
  if (capability === 'credentials') return isKeychainDenied(process.platform);
  if (detail === 'child-output') return areChildPipesBroken();
  // A sandbox may refuse every socket, and one that is not there fails outside it too.
  if (resource !== null && !isListening && !exists(absolute(resource))) return false;
  // With no agent to reach, a refused key is just a refused key.
  return !(detail === 'ssh-agent' && resource === null) && isUnixSocketDenied(resource && absolute(resource));
}

/** These cannot be probed, and in a sandbox their errors rarely have another cause. */
const TAKEN_AT_ITS_WORD: Detail[] = ['redirected', 'ssh-owner', 'sudo'];

const hasSandboxProxy = (): boolean => Boolean(process.env.SANDBOX_RUNTIME ?? process.env.CODEX_NETWORK_PROXY_ACTIVE);

async function probe(suspicion: Suspicion, inSandbox: boolean, situation: Situation): Promise<Finding> {
  const { capability, detail, resource } = suspicion;
  if (detail === 'dropped' && resource === null) return { ...suspicion, reach: 'open' };
  if (detail === 'socks' || detail === 'dropped')
    return {
      ...suspicion,
      reach: inSandbox && hasSandboxProxy() ? (detail === 'socks' ? 'denied' : 'likely') : 'open',
    };
  if (capability === 'network') return probeNetwork(suspicion);
  // From in here, a service that is hidden looks like one that is not running.
  if (detail === 'service') return { ...suspicion, reach: 'open' };
  if (detail === 'socket-pair') return { ...suspicion, reach: inSandbox && areChildPipesBroken() ? 'denied' : 'open' };
  if (!inSandbox) return { ...suspicion, reach: 'open' };
  if (detail && TAKEN_AT_ITS_WORD.includes(detail) && suspicion.wording !== 'ordinary')
    return withRealCache({ ...suspicion, reach: 'likely' });
  if (capability === 'read' || capability === 'write' || capability === 'git-write')
    return probeFiles(suspicion, situation);
  if (detail === 'signing' || detail === 'gpg-agent') return probeSigning(suspicion);
  if (
    capability === 'ipc' &&
    detail !== 'child-output' &&
    (suspicion.wording === 'ordinary' || detail === 'not-started')
  )
    return { ...suspicion, reach: 'open' };
  if (capability === 'ipc' && detail !== 'child-output')
    return { ...suspicion, reach: probeIpc(situation.platform, undefined, resource) };
  return { ...suspicion, reach: (await probeService(suspicion)) ? 'denied' : 'open' };
}

/** The evidence of a process that runs where the command ran: it tries the same thing itself. */
export async function probesFromHere(): Promise<Evidence> {
  const [sandbox, situation] = [await detectSandbox(), situationAt()];
  return {
    sandbox,
    suspect: sandboxOwner(),
    situation,
    test: (suspicion) => probe(suspicion, sandbox !== null, situation),
  };
}

/** What this sandbox is seen to block, whatever the command. */
export async function blockedFromHere(): Promise<Capability[]> {
  const tests: [Capability, boolean][] = [
    ['network', (await probeAnyNetwork()) !== 'open'],
    ['write', isHomeReadOnly()],
    ['listen', await isListenDenied()],
    ['unix-socket', await isUnixSocketDenied(null)],
  ];
  return tests.flatMap(([capability, isBlocked]) => (isBlocked ? capability : []));
}
