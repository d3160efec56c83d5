import { anyOf } from '../../base/text.js';
import { addressIn, REFUSAL_WORDS, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const NO_ROUTE = anyOf(
  /E(?:NET|HOST)UNREACH|network is unreachable|no route to host/,
  /ERR_INTERNET_DISCONNECTED|ERR_NETWORK_ACCESS_DENIED/,
);
const CONNECTING = anyOf(
  /\bconnect(?:\(2\))?\b|\bdial (?:tcp|udp)|new connection|\bsocket:|connect(?:ion|ing) to\b/,
  /SocketException|Connect(?:ion)?(?:Exception|Error)|urlopen error/,
);
const VAGUE = anyOf(
  /fetch failed/,
  /(?:failed to|couldn't|could not) connect to (?:server|[\w.-]+ port)/,
  /network (?:request|connection) (?:failed|error)|connection appears to be offline/,
  /request in offline mode|without the --offline flag|trouble with your network/,
);

export const connect: Rule = {
  triggers: [
    ...REFUSAL_WORDS,
    'UNREACH',
    'no route to',
    '_DISCONNECTED',
    '_ACCESS_DENIED',
    'fetch failed',
    'connect to',
    'offline',
    'your network',
    'network request',
    'network connection',
  ],
  match(line, { after }) {
    if (line.includes('fetch failed') && /unknown scheme|bad port|invalid url/i.test(after.join())) return undefined;
    const isCut = NO_ROUTE.test(line) || (CONNECTING.test(line) && REFUSED.test(line));
    if (!isCut && (!VAGUE.test(line) || /connection refused/i.test(line))) return undefined;
    return {
      capability: 'network',
      ...addressIn(line),
      isFromNode: /fetch failed|connect E[A-Z]+/.test(line),
      wording: isCut ? 'refusal' : 'vague',
      ...(/\bssh: /.test(line) && { detail: 'ssh' }),
    };
  },
};
