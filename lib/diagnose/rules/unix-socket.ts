import { pathIn, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const SOCKET =
  /unix:\/\/|(?:dial|listen) unix|\.(?:sock|socket|pipe)\b|\.s\.PGSQL|(?:connect|listen) E\w+(?:: [a-z ]+)? [./]|AF_UNIX|unix (?:domain )?socket|(?:to|on|through) socket|connect(?:ing)? to (?:the )?(?:\w+ )?(?:bus|\/)|daemon socket/i;
const DAEMON_AWAY = /cannot connect to the docker daemon/i;

export const unixSocket: Rule = {
  triggers: ['docker daemon'],
  match(line) {
    const isAway = DAEMON_AWAY.test(line);
    if (!isAway && !(REFUSED.test(line) && SOCKET.test(line))) return undefined;
    const path =
      /unix:\/\/(\/[^\s:]*[^\s:.])/.exec(line)?.[1] ??
      /(?:listen|connect) E\w+(?:: [a-z ]+)? ([./].*?)(?: - Local.*)?$/.exec(line)?.[1];
    return { capability: 'unix-socket', resource: path ?? pathIn(line), needsProof: isAway };
  },
};
