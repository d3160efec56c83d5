import { anyOf } from '../../base/text.js';
import { pathIn, REFUSAL_WORDS, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const SOCKET_NAME = /unix:\/\/|\.(?:sock|socket|pipe)\b|\.s\.PGSQL|AF_UNIX|unix (?:domain )?socket|daemon socket/;
const SOCKET_CALL = /(?:dial|listen) unix|(?:connect|listen) E\w+(?:: [a-z ]+)? [./]/;
const SOCKET_PHRASE = /(?:to|on|through) socket|connect(?:ing)? to (?:the )?(?:\w+ )?(?:bus|\/)/;
// Programs on one machine mostly talk over one.
const PURPOSE = /\b(?:ipc|communication|named pipe|control ?(?:socket|path))\b/;
const SOCKET = anyOf(SOCKET_NAME, SOCKET_CALL, SOCKET_PHRASE, PURPOSE);
const IN_FRAMES = /NamedPipe|UnixDomain|UnixListener|UnixStream|AF_UNIX|unix_(?:server|connection)/;
const DAEMON_AWAY =
  /cannot connect to the docker daemon|failed to connect to the docker API(?!.*(?:not permitted|permission denied))/i;

export const unixSocket: Rule = {
  triggers: [...REFUSAL_WORDS, 'docker daemon', 'docker API'],
  match(line, { before, after }) {
    const isAway = DAEMON_AWAY.test(line);
    const isAboutOne = SOCKET.test(line) || (!line.includes('/') && IN_FRAMES.test([...before, ...after].join()));
    if (!isAway && !(REFUSED.test(line) && isAboutOne)) return undefined;
    const path =
      /unix:\/\/(\/[^\s:]*[^\s:.])/.exec(line)?.[1] ??
      /(?:listen|connect) E\w+(?:: [a-z ]+)? ([./].*?)(?: - Local.*)?$/.exec(line)?.[1];
    const isListening = /\b(?:listen|bind)/i.test(line);
    return {
      capability: 'unix-socket',
      resource: path ?? pathIn(line),
      isListening,
      wording: isAway ? 'ordinary' : 'refusal',
    };
  },
};
