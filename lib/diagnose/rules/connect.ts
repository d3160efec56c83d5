import { addressIn, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const NO_ROUTE =
  /ENETUNREACH|EHOSTUNREACH|network is unreachable|no route to host|ERR_INTERNET_DISCONNECTED|ERR_NETWORK_ACCESS_DENIED/i;
const CONNECTING =
  /\bconnect(?:\(2\))?\b|\bdial (?:tcp|udp)|new connection|SocketException|ConnectException|urlopen error|\bsocket:/i;
const VAGUE =
  /fetch failed|(?:failed to|couldn't|could not) connect to (?:server|[\w.-]+ port)|request in offline mode|without the --offline flag|trouble with your network/i;

export const connect: Rule = {
  triggers:
    'UNREACH|no route to|_DISCONNECTED|_ACCESS_DENIED|fetch failed|connect to|offline mode|--offline|your network'.split(
      '|',
    ),
  match(line) {
    const isCut = NO_ROUTE.test(line) || (CONNECTING.test(line) && REFUSED.test(line));
    if (!isCut && (!VAGUE.test(line) || /connection refused/i.test(line))) return undefined;
    return { capability: 'network', ...addressIn(line), weak: !isCut, ...(/\bssh: /.test(line) && { detail: 'ssh' }) };
  },
};
