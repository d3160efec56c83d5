import { lookup, Resolver } from 'node:dns/promises';
import { isIPv4 } from 'node:net';
import { swallow } from '../../base/debug.js';
import { errorCode } from '../../base/errors.js';
import { MIB, readSmallText } from '../read.js';
import { requireHost } from './rule.js';
import { PROBE_DEADLINE_MS } from './types.js';

export type Lookup = { address: string } | 'no-address' | 'no-resolver';

const SILENCE = ['ECONNREFUSED', 'ETIMEOUT', 'ECANCELLED'];

/** Asks the user's resolver. `dns.lookup` cannot be cancelled, and does not tell silence from an answer. */
async function askResolver(host: string, timeoutMs: number): Promise<Lookup> {
  const resolver = new Resolver({ timeout: timeoutMs, tries: 1 });
  const deadline = setTimeout(() => resolver.cancel(), timeoutMs);
  try {
    const [address] = await resolver.resolve4(host).catch((error: unknown) => {
      if (errorCode(error) === 'ENODATA') return resolver.resolve6(host);
      throw error;
    });
    return address ? { address } : 'no-address';
  } catch (error) {
    return SILENCE.includes(errorCode(error)) ? 'no-resolver' : 'no-address';
  } finally {
    clearTimeout(deadline);
  }
}

/** For when no host is known. The name asked for gives nothing away and leads nowhere. */
export async function hasResolver(timeoutMs = PROBE_DEADLINE_MS): Promise<boolean> {
  return (await askResolver('localhost', timeoutMs)) !== 'no-resolver';
}

function fromHostsFile(host: string): string | undefined {
  return (readSmallText('/etc/hosts', 64 * MIB) ?? '')
    .split('\n')
    .map((line) => line.replace(/#.*/, '').trim().split(/\s+/))
    .find(([, ...names]) => names.includes(host))?.[0];
}

/** On macOS a VPN's names may be known to the system's resolver alone, which every tool asks and `Resolver` does not. */
async function askSystem(host: string, timeoutMs: number): Promise<Lookup | undefined> {
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, timeoutMs, undefined).unref());
  return Promise.race([lookup(host).then(({ address }) => ({ address }), swallow), late]);
}

export async function lookUp(host: string, timeoutMs: number, platform = process.platform): Promise<Lookup> {
  requireHost(host);
  const isAddress = isIPv4(host) || host.includes(':');
  const address = isAddress ? host : host === 'localhost' ? '127.0.0.1' : fromHostsFile(host);
  if (address) return { address };
  const direct = askResolver(host, timeoutMs);
  return (platform === 'darwin' && (await askSystem(host, timeoutMs))) || direct;
}
