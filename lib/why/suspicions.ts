import { isLoopback } from '../access/match.js';
import { groupBy } from '../base/lists.js';
import { cacheDetail } from '../diagnose/extract.js';
import type { Suspicion } from '../diagnose/types.js';
import { parseProxy, proxyFor } from '../gate/network/proxy.js';
import type { Attempt } from './notes.js';

const HOST_LIMIT = 20;
const PATH_LIMIT = 2000;

/** Programs try these all the time, and do as well without. */
const HARMLESS = new RegExp(
  [
    '^/(proc|sys|dev)(/|$)',
    '/__pycache__(/|$)|/node-compile-cache|/v8-compile-cache',
    String.raw`/\.npm($|/_logs|/_update-notifier)|_history$|/\.lesshst$|/\.wget-hsts$`,
    '/nscd/|/run/systemd/|/mDNSResponder$',
    '/(telemetry|configstore|update-check)',
  ].join('|'),
);

function isProxy(host: string, port: number | null): boolean {
  const proxies = ['http', 'https'].map((scheme) => parseProxy(proxyFor('', scheme) ?? ''));
  return proxies.some(
    (proxy) =>
      proxy &&
      (proxy.hostname === host || (isLoopback(proxy.hostname) && isLoopback(host))) &&
      (port === null || Number(proxy.port) === port),
  );
}

function suspicionOf([kind, subject, port, hasFailed]: Attempt): Suspicion | undefined {
  if (kind === 'inet') return { capability: 'network', resource: null, wording: 'vague' };
  if (kind === 'unix') return { capability: 'unix-socket', resource: null };
  if (kind === 'pair') return { capability: 'ipc', resource: null, detail: 'socket-pair' };
  if (kind === 'listen') return { capability: 'listen', resource: port ? `${subject}:${port}` : subject };
  if (kind === 'host' || kind === 'proxy') {
    // Looking up a local name takes no network, and port 53 is only the way to the host that was meant.
    if (isProxy(subject, port) || port === 53 || (isLoopback(subject) && !port)) return undefined;
    const wording = hasFailed ? 'refusal' : 'vague';
    return { capability: 'network', resource: subject, port: port || undefined, viaProxy: kind === 'proxy', wording };
  }
  if (HARMLESS.test(subject)) return undefined;
  if (kind === 'socket' || kind === 'bind')
    return { capability: 'unix-socket', resource: subject, isListening: kind === 'bind' };
  if (kind === 'read') return { capability: 'read', resource: subject };
  if (/\/\.git\/./.test(subject)) return { capability: 'git-write', resource: subject };
  return { capability: 'write', resource: subject, isFolder: kind === 'mkdir', detail: cacheDetail(subject) };
}

/** What the attempts propose, each once. The probes say which of them a sandbox denies. */
export function suspicionsIn(attempts: readonly Attempt[]): Suspicion[] {
  // Where several attempts name one resource, prefer a failed one, and then one with a port.
  const sorted = attempts.toSorted(
    (a, b) => Number(b[3]) - Number(a[3]) || Number(b[2] !== null) - Number(a[2] !== null),
  );
  const groups = groupBy(
    sorted.flatMap((one) => suspicionOf(one) ?? []),
    ({ capability, resource }) => [`${capability} ${resource}`],
  );
  const all = [...groups.values()].flatMap((same) => same.slice(0, 1));
  const hosts = all.filter(({ capability }) => capability === 'network');
  // A refused socket adds nothing where a host or a port has been seen.
  const isExplained = attempts.some(([kind]) => kind === 'host' || kind === 'proxy' || kind === 'listen');
  return [
    ...hosts.filter(({ resource }) => resource !== null || !isExplained).slice(0, HOST_LIMIT),
    ...all.filter((one) => !hosts.includes(one)).slice(0, PATH_LIMIT),
  ];
}
