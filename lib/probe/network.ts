import { listsHost } from '../access/match.js';
import { runningAgent } from '../agents/index.js';
import { debug } from '../base/debug.js';
import { hasResolver, lookUp } from '../gate/network/dns.js';
import { askProxy, parseProxy } from '../gate/network/proxy.js';
import { isListenDenied, tryConnect } from '../gate/network/sockets.js';
import { isPolicyError, PROBE_DEADLINE_MS, type Endpoint, type Reach } from '../gate/network/types.js';
import { situationAt } from '../git/situation.js';
import { bareHost } from '../git/url.js';
import { isSandboxed } from './sandbox.js';

async function afterConnect(code: string | null, address: string, timeLeft: () => number): Promise<Reach> {
  if (code === null) return 'open';
  if (isPolicyError(code)) return 'denied';
  if (code !== 'ECONNREFUSED' && code !== 'ECONNRESET') return 'blocked';
  // A Linux sandbox has a loopback of its own, on which the user's local servers do not exist.
  const maybePrivate = process.platform === 'linux' && /^127\.|^::1$/.test(address) && isSandboxed();
  return maybePrivate && !(await hasResolver(timeLeft())) ? 'blocked' : 'open';
}

/** Takes the way that the tool would take: its proxy if it has one, otherwise DNS and then the port. */
export async function probeEndpoint(endpoint: Endpoint): Promise<Reach> {
  const reach = await findReach(endpoint);
  debug(`probed ${endpoint.host}:${endpoint.port}${endpoint.proxy ? ' through the proxy' : ''}: ${reach}`);
  return reach;
}

async function findReach(endpoint: Endpoint): Promise<Reach> {
  const deadline = Date.now() + PROBE_DEADLINE_MS;
  const timeLeft = (): number => Math.max(deadline - Date.now(), 300);
  const proxy = endpoint.proxy === undefined ? undefined : parseProxy(endpoint.proxy);
  const cures = proxy && isSandboxed() ? await runningAgent()?.cures(situationAt()) : undefined;
  // The person has been asked about this host once, for the command itself, and is not asked again for a probe.
  if (cures?.wouldAskAbout?.(endpoint.host)) return 'likely';
  // A probe of the wrong host would end the command that rw is a part of.
  if (cures?.onlyHosts) return listsHost(cures.onlyHosts, endpoint.host) ? 'open' : 'likely';
  const found = await lookUp(proxy ? bareHost(proxy.hostname) : endpoint.host, timeLeft());
  if (found === 'no-resolver') return 'blocked';
  if (found === 'no-address') return 'open';
  const { address } = found;
  if (!proxy)
    return afterConnect(await tryConnect({ host: address, port: endpoint.port }, timeLeft()), address, timeLeft);
  const answer = await askProxy(proxy, address, endpoint, timeLeft());
  if (typeof answer === 'object') return afterConnect(answer.error, address, timeLeft);
  if (answer === 'sandbox-refuses') return 'denied';
  return answer === 'refuses' && isSandboxed() ? 'blocked' : 'open';
}

/** For an error that names no host. */
export async function probeAnyNetwork(): Promise<Reach> {
  if (await hasResolver()) return 'open';
  return (await isListenDenied()) ? 'denied' : 'blocked';
}
