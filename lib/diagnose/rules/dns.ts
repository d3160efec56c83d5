import { anyOf } from '../../base/text.js';
import { addressIn } from '../extract.js';
import type { Rule } from '../types.js';

const IN_NODE =
  /(?:getaddrinfo|query\w+) E(?:AI_AGAIN|AI_FAIL|NOTFOUND|CONNREFUSED|PERM)|code:? '?E(?:AI_AGAIN|NOTFOUND)/;
const IN_LIBC =
  /temporary failure (?:in name resolution|resolving)|name or service not known|nodename nor servname|name does not resolve|no address associated with hostname/;
const IN_CURL_AND_GIT = /(?:could not|couldn't|unable to|failed to) resolve (?:host|proxy|address)|unable to look up/;
const IN_GO = /no such host|dial \w+: lookup |error connecting to \w[\w-]*\.\w/;
const IN_JAVA =
  /UnknownHostException|UnresolvedAddressException|unknown host \w[\w-]*\.\w|cannot resolve \S+: unknown host/;
const IN_RUST = /failed to lookup address|dns error/;
const IN_PYTHON = /gaierror|NameResolutionError/;
const IN_BROWSERS_AND_SWIFT = /ERR_NAME_NOT_RESOLVED|server with the specified hostname could not be found/;
const NO_NAME = anyOf(IN_NODE, IN_LIBC, IN_CURL_AND_GIT, IN_GO, IN_JAVA, IN_RUST, IN_PYTHON, IN_BROWSERS_AND_SWIFT);

export const dns: Rule = {
  triggers: [
    'EAI_',
    'ENOTFOUND',
    'ECONNREFUSED',
    'EPERM',
    'resolv',
    'resolution',
    'not known',
    'no such host',
    'UnknownHost',
    'unknown host',
    'no address assoc',
    'lookup ',
    'look up',
    'dns error',
    'gaierror',
    'specified hostname',
    'error connecting',
  ],
  match(line, { platform }) {
    if (!NO_NAME.test(line)) return undefined;
    // On Linux this code means that a resolver answered, which none does in a sandbox without a network.
    const wording = platform === 'linux' && line.includes('ENOTFOUND') ? 'vague' : 'refusal';
    return {
      capability: 'network',
      ...addressIn(line),
      wording,
      isFromNode: IN_NODE.test(line),
      ...(/\bssh: /.test(line) && { detail: 'ssh' }),
    };
  },
};
