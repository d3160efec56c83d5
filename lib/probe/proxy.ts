import net from 'node:net';
import { attempt, errorCode } from '../base/errors.js';
import type { Endpoint } from './types.js';

export type ProxyAnswer = 'passes' | 'refuses' | 'sandbox-refuses' | 'silent' | { error: string };

const variable = (name: string): string | undefined => process.env[name] || process.env[name.toUpperCase()];

function isExempt(host: string): boolean {
  return (variable('no_proxy') ?? '')
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, '').replace(/:\d+$/, ''))
    .some((entry) => entry === '*' || entry === host || (entry !== '' && host.endsWith(`.${entry}`)));
}

/** The proxy that curl and most other tools would use. `configured` is the tool's own setting, which comes first. */
export function proxyFor(host: string, scheme: string, configured?: string): string | undefined {
  if (isExempt(host)) return undefined;
  return (configured ?? variable(`${scheme}_proxy`) ?? variable('all_proxy')) || undefined;
}

export function parseProxy(proxy: string): URL | undefined {
  return attempt(() => new URL(proxy.includes('://') ? proxy : `http://${proxy}`));
}

function connectRequest(proxy: URL, { host, port }: Endpoint): string {
  const authority = `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
  const pair = `${proxy.username}:${proxy.password}`;
  const credential = Buffer.from(attempt(() => decodeURIComponent(pair)) ?? pair).toString('base64');
  const authorization = proxy.username ? `Proxy-Authorization: Basic ${credential}\r\n` : '';
  return `CONNECT ${authority} HTTP/1.1\r\nHost: ${authority}\r\n${authorization}\r\n`;
}

function judge(reply: string): ProxyAnswer {
  if (!/^HTTP\/\S+ 403/.test(reply)) return reply ? 'passes' : 'silent';
  return /^x-proxy-error:|Blocked by sandbox network policy/im.test(reply) ? 'sandbox-refuses' : 'refuses';
}

/** Asks for a tunnel and hangs up. Silence is no refusal: Claude Code's proxy waits while it asks the user. */
export function askProxy(proxy: URL, address: string, endpoint: Endpoint, timeoutMs: number): Promise<ProxyAnswer> {
  const port = Number(proxy.port) || ({ 'http:': 80, 'https:': 443 }[proxy.protocol] ?? 1080);
  return new Promise((resolve) => {
    let reply = '';
    const socket = net.connect({ host: address, port });
    const finish = (answer: ProxyAnswer): void => {
      clearTimeout(deadline);
      socket.destroy();
      resolve(answer);
    };
    const deadline = setTimeout(() => finish(judge(reply)), timeoutMs);
    socket.on('connect', () => {
      if (proxy.protocol === 'http:') socket.write(connectRequest(proxy, endpoint));
      else finish('silent');
    });
    socket.on('data', (chunk) => {
      reply += chunk.toString('latin1');
      // A plain 403 may yet name the sandbox in its body.
      const awaitsBody =
        judge(reply) === 'refuses' && reply.endsWith('\r\n\r\n') && !/^content-length: 0/im.test(reply);
      if (reply.includes('\r\n\r\n') && !awaitsBody) finish(judge(reply));
    });
    socket.on('error', (error) => finish(reply ? judge(reply) : { error: errorCode(error) }));
    socket.on('close', () => finish(judge(reply)));
  });
}
