import { isLoopback } from '../../access/match.js';
import { addressIn } from '../extract.js';
import type { Rule } from '../types.js';

const LACKS_SOCKS =
  /socksio.{0,12} not installed|Missing dependencies for SOCKS|Unknown scheme for proxy URL.*socks|(?:unsupported|unknown|invalid) (?:proxy )?(?:scheme|protocol).{0,30}socks|requires? (?:python-socks|PySocks)/i;
const DROPPED =
  /RemoteDisconnected|Remote end closed connection|\b(?:connect|socket|fetch|request|proxy)\w*\b.*\bEBADF\b|\bEBADF\b.*\b(?:connect|socket)/i;
const WITHOUT_SOCKS = 'put env -u ALL_PROXY -u all_proxy before the command, which leaves it the HTTP proxy';

/** What a proxy does to a program that has not expected one. It counts only where the proxy is the sandbox's. */
export const proxyEffects: Rule = {
  triggers: ['socks', 'RemoteDisconnected', 'Remote end closed', 'EBADF'],
  match(line, { before, after }) {
    if (LACKS_SOCKS.test(line))
      return { capability: 'network', resource: null, detail: 'socks', cure: WITHOUT_SOCKS, wording: 'refusal' };
    const address = [line, ...before, ...after].map(addressIn).find(({ resource }) => resource) ?? { resource: null };
    return DROPPED.test(line) && !isLoopback(address.resource)
      ? { capability: 'network', ...address, detail: 'dropped', viaProxy: true, wording: 'vague' }
      : undefined;
  },
};
