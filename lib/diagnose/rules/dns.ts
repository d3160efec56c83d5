import { addressIn } from '../extract.js';
import type { Rule } from '../types.js';

const NO_NAME =
  /(?:getaddrinfo|query\w+) E(?:AI_AGAIN|AI_FAIL|NOTFOUND|CONNREFUSED|PERM)|code:? '?E(?:AI_AGAIN|NOTFOUND)|(?:could not|couldn't|unable to|failed to) resolve (?:host|proxy|address)|temporary failure (?:in name resolution|resolving)|name or service not known|nodename nor servname|no such host|UnknownHostException|UnresolvedAddressException|failed to lookup address|dial \w+: lookup |dns error|gaierror|NameResolutionError|unable to look up|ERR_NAME_NOT_RESOLVED|error connecting to \w[\w-]*\.\w/i;

export const dns: Rule = {
  triggers:
    'EAI_AGAIN|EAI_FAIL|ENOTFOUND|resolve host|resolve proxy|resolve address|resolving|resolution|UnresolvedAddress|NOT_RESOLVED|not known|no such host|UnknownHost|lookup |look up|dns error|gaierror|error connecting'.split(
      '|',
    ),
  match(line) {
    if (!NO_NAME.test(line)) return undefined;
    // On Linux this code means that a resolver answered, which none does in a sandbox without a network.
    const weak = process.platform === 'linux' && line.includes('ENOTFOUND');
    return { capability: 'network', ...addressIn(line), weak, ...(/\bssh: /.test(line) && { detail: 'ssh' }) };
  },
};
