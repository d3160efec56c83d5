import { homedir, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { expandHome } from '../../base/paths.js';
import { findRepository } from '../../git/repository.js';
import { isReadDenied, isWriteDenied } from '../../probe/files.js';
import { probeAnyNetwork, probeEndpoint } from '../../probe/network.js';
import { proxyFor } from '../../probe/proxy.js';
import { detectSandbox, sandboxOwner } from '../../probe/sandbox.js';
import { areChildPipesBroken, isKeychainDenied, probeIpc } from '../../probe/services.js';
import { isListenDenied, isUnixSocketDenied } from '../../probe/sockets.js';
import type { Evidence, Finding, Suspicion } from '../types.js';

const absolute = (path: string): string => resolve(expandHome(path));

async function probeNetwork(suspicion: Suspicion): Promise<Finding> {
  const { resource: host, port = 443, viaProxy, needsProof } = suspicion;
  const proxy = proxyFor(host ?? '', port === 80 ? 'http' : 'https');
  if (needsProof && !proxy) return { ...suspicion, reach: 'open' };
  const detail = suspicion.detail ?? (proxy && !viaProxy ? 'ignores-proxy' : undefined);
  if (host === null) return { ...suspicion, detail, reach: await probeAnyNetwork() };
  return { ...suspicion, detail, reach: await probeEndpoint({ host, port, proxy: viaProxy ? proxy : undefined }) };
}

async function isDenied({ capability, resource, detail }: Suspicion): Promise<boolean> {
  switch (capability) {
    case 'write':
      if (resource !== null) return isWriteDenied(absolute(resource));
      return (detail === 'temp' ? [tmpdir(), '/tmp'] : [homedir()]).some(isWriteDenied);
    case 'git-write': {
      // Git changes a file by renaming its lock over it, which fails where only the file is protected.
      const path = resource?.replace(/(\/config)\.lock$/, '$1') ?? findRepository()?.commonDir;
      return path !== undefined && isWriteDenied(absolute(path));
    }
    case 'read':
      return resource !== null && isReadDenied(absolute(resource));
    case 'listen':
      return isListenDenied();
    case 'unix-socket':
      // With no agent to reach, a refused key is just a refused key.
      if (detail === 'ssh-agent' && resource === null) return false;
      return isUnixSocketDenied(resource && absolute(resource));
    case 'ipc':
      return areChildPipesBroken();
    default:
      return isKeychainDenied(process.platform);
  }
}

async function probe(suspicion: Suspicion, inSandbox: boolean): Promise<Finding> {
  if (suspicion.capability === 'network') return probeNetwork(suspicion);
  if (!inSandbox) return { ...suspicion, reach: 'open' };
  if (suspicion.capability === 'ipc' && suspicion.detail !== 'child-output')
    return { ...suspicion, reach: probeIpc(process.platform) };
  // An `open` that failed does not say in which mode.
  const isRead = suspicion.capability === 'write' && (await isDenied({ ...suspicion, capability: 'read' }));
  if (isRead && !suspicion.isFolder) return { ...suspicion, capability: 'read', reach: 'denied' };
  return { ...suspicion, reach: (await isDenied(suspicion)) ? 'denied' : 'open' };
}

/** The evidence of a process that runs where the command ran: it tries the same thing itself. */
export async function probesFromHere(): Promise<Evidence> {
  const sandbox = await detectSandbox();
  return { sandbox, suspect: sandboxOwner(), test: (suspicion) => probe(suspicion, sandbox !== null) };
}
