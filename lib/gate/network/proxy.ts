import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import net from 'node:net';
import { swallow } from '../../base/debug.js';
import { attempt, errorCode } from '../../base/errors.js';
import { requireHost } from './rule.js';
import { tryConnect } from './sockets.js';
import type { Endpoint } from './types.js';

export type ProxyAnswer = 'passes' | 'refuses' | 'sandbox-refuses' | 'silent' | { error: string };

function variable(name: string, ignored: readonly string[] = []): string | undefined {
  return [name, name.toUpperCase()]
    .filter((one) => !ignored.includes(one))
    .map((one) => process.env[one])
    .find(Boolean);
}

function isExempt(host: string): boolean {
  return (variable('no_proxy') ?? '')
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, '').replace(/:\d+$/, ''))
    .some((entry) => entry === '*' || entry === host || (entry !== '' && host.endsWith(`.${entry}`)));
}

/** The proxy that curl and most other tools would use. `configured` is the tool's own setting, which comes first. */
export function proxyFor(
  host: string,
  scheme: string,
  configured?: string,
  ignored?: readonly string[],
): string | undefined {
  if (isExempt(host)) return undefined;
  return (configured ?? variable(`${scheme}_proxy`, ignored) ?? variable('all_proxy')) || undefined;
}

export function parseProxy(proxy: string): URL | undefined {
  return attempt(() => new URL(proxy.includes('://') ? proxy : `http://${proxy}`));
}

function credentialHeader({ username, password }: URL): Record<string, string> {
  const pair = `${username}:${password}`;
  const credential = Buffer.from(attempt(() => decodeURIComponent(pair)) ?? pair).toString('base64');
  return username ? { 'Proxy-Authorization': `Basic ${credential}` } : {};
}

/** Asks for a tunnel and hangs up. Silence is no refusal: Claude Code's proxy waits while it asks the user. */
export async function askProxy(
  proxy: URL,
  address: string,
  endpoint: Endpoint,
  timeoutMs: number,
): Promise<ProxyAnswer> {
  requireHost(endpoint.host);
  const port = Number(proxy.port) || ({ 'http:': 80, 'https:': 443 }[proxy.protocol] ?? 1080);
  if (proxy.protocol !== 'http:') {
    const error = await tryConnect({ host: address, port }, timeoutMs);
    return error && error !== 'ETIMEDOUT' ? { error } : 'silent';
  }
  const { request } = await import('node:http');
  const path = `${net.isIPv6(endpoint.host) ? `[${endpoint.host}]` : endpoint.host}:${endpoint.port}`;
  const headers = { Host: path, ...credentialHeader(proxy) };
  const signal = AbortSignal.timeout(timeoutMs);
  let reply: [IncomingMessage, net.Socket, Buffer];
  try {
    reply = (await once(
      request({ host: address, port, method: 'CONNECT', path, headers, signal, agent: false }).end(),
      'connect',
    )) as typeof reply;
  } catch (error) {
    return (error as NodeJS.ErrnoException).syscall === 'connect' ? { error: errorCode(error) } : 'silent';
  }
  const [response, socket, head] = reply;
  const isRefused = response.statusCode === 403;
  const isNamed = 'x-proxy-error' in response.headers;
  // A plain 403 may yet name the sandbox in its body.
  const awaitsBody = isRefused && !isNamed && head.length === 0 && response.headers['content-length'] !== '0';
  const body = awaitsBody ? await socket.take(1).toArray({ signal }).catch(swallow) : head;
  socket.destroy();
  if (!isRefused) return 'passes';
  return isNamed || /Blocked by sandbox network policy/i.test(String(body)) ? 'sandbox-refuses' : 'refuses';
}
