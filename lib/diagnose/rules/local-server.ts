import { isLoopback } from '../../access/match.js';
import { addressIn } from '../extract.js';
import type { Rule } from '../types.js';

const NOBODY_THERE =
  /ECONNREFUSED|connection refused|ERR_CONNECTION_REFUSED|can't (?:reach|connect to) \w+ server (?:at|on)/i;
const LOCAL_PORT = /(localhost|127\.\d+\.\d+\.\d+|::1|0\.0\.0\.0)\W{0,3}(?::|[^:]{0,20}port[ =]|, )\W?(\d{2,5})\b/;

/** On Linux a sandbox has a loopback of its own, so a server that runs looks as if it did not. */
export const localServer: Rule = {
  triggers: ['ECONNREFUSED', 'connection refused', 'CONNECTION_REFUSED', ' server at', ' server on'],
  match(line) {
    if (!NOBODY_THERE.test(line)) return undefined;
    const [, host, port] = LOCAL_PORT.exec(line) ?? [];
    const address = host ? { resource: host, port: Number(port) } : addressIn(line);
    return isLoopback(address.resource) ? { capability: 'network', ...address, wording: 'ordinary' } : undefined;
  },
};
