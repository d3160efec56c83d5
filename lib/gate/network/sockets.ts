import net from 'node:net';
import { errorCode } from '../../base/errors.js';
import { requireHost } from './rule.js';
import { isPolicyError } from './types.js';

/** Resolves to an error code, or to null when the connection was made. */
export function tryConnect(target: net.NetConnectOpts, timeoutMs: number): Promise<string | null> {
  if ('host' in target) requireHost(target.host ?? '');
  return new Promise((resolve) => {
    const socket = net.connect({ ...target, timeout: timeoutMs });
    const finish = (code: string | null): void => {
      socket.destroy();
      resolve(code);
    };
    socket.on('connect', () => finish(null));
    socket.on('timeout', () => finish('ETIMEDOUT'));
    socket.on('error', (error) => finish(errorCode(error)));
  });
}

function tryListen(options: net.ListenOptions): Promise<string | null> {
  return new Promise((resolve) => {
    const server = net.createServer();
    server.on('error', (error) => resolve(errorCode(error)));
    server.listen(options, () => server.close(() => resolve(null)));
  });
}

/** On a free port, so that a privileged or busy one is not taken for a sandbox. */
export async function isListenDenied(): Promise<boolean> {
  return isPolicyError(await tryListen({ host: '127.0.0.1', port: 0 }));
}

/** Only EPERM counts: EACCES is what a socket's own permissions give, as for a user outside the docker group. */
export async function isUnixSocketDenied(path: string | null): Promise<boolean> {
  if (path !== null) return (await tryConnect({ path }, 500)) === 'EPERM';
  return process.platform === 'linux' && (await tryListen({ path: `\0rw-flush-${process.pid}` })) === 'EPERM';
}
