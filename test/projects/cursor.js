// A stand-in for Cursor's sandbox that obeys .cursor/sandbox.json. As in the real one, an allowlist means a private
// network whose only way out is a proxy, which nothing but the usual variables names.
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { here } from '../world/paths.js';
import { CURSOR } from '../world/sandboxes.js';

const FILE = '.cursor/sandbox.json';
const PROXY_PORT = 3128;
const WITH_BRIDGE = `socat TCP-LISTEN:${PROXY_PORT},bind=127.0.0.1,fork UNIX-CONNECT:"$0" >/dev/null 2>&1 &
until socat /dev/null TCP:127.0.0.1:${PROXY_PORT} 2>/dev/null; do sleep 0.05; done
"$@"; status=$?; kill $!; exit $status`;

async function startProxy(socket, hosts) {
  const proxy = createServer((request, response) => {
    const { hostname } = new URL(request.url);
    if (!hosts.includes(hostname))
      return response.writeHead(403).end(`Blocked by sandbox network policy\nDestination: ${hostname}\n`);
    const onward = forward(request.url, { method: request.method, headers: request.headers, agent: false }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  }).on('connect', ({ url }, client) => {
    const [host, port] = url.split(':');
    if (!hosts.includes(host)) return client.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(port, host), client, () => {});
  });
  await once(proxy.listen(socket), 'listening');
  return proxy;
}

/** Gives all that the command printed. */
export async function cursor(world, command) {
  const settings = world.exists(FILE) ? JSON.parse(world.read(FILE)) : {};
  const hosts = settings.networkPolicy?.allow;
  const granted = (settings.additionalReadwritePaths ?? []).map((path) => path.replace(/^~/, world.home));
  const writable = [world.repo, world.tmp, '/tmp', '/dev', ...granted];
  const confine = ['unshare', '-Urnm', 'sh', join(here, 'confine.sh'), '', world.repo];
  const network = hosts ? 'online' : 'offline';
  const restricted = ['perl', join(here, 'cursor.pl'), network, ...writable, '--', 'bash', '-c', command];
  if (!hosts) return (await world.run([...confine, ...restricted], { env: CURSOR })).all;

  const socket = join(world.base, 'proxy.sock');
  const proxy = await startProxy(socket, hosts);
  const address = `http://127.0.0.1:${PROXY_PORT}`;
  const variables = Object.entries({
    http_proxy: address,
    https_proxy: address,
    all_proxy: address,
    no_proxy: '127.0.0.1,::1,localhost',
  });
  const env = {
    ...CURSOR,
    ...Object.fromEntries(
      variables.flatMap(([name, value]) => [
        [name, value],
        [name.toUpperCase(), value],
      ]),
    ),
  };
  const { all } = await world.run([...confine, 'sh', '-c', WITH_BRIDGE, socket, ...restricted], { env });
  proxy.close().closeAllConnections();
  return all;
}
