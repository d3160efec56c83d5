import { anyOf } from '../../base/text.js';
import { addressIn, urlIn } from '../extract.js';
import type { Rule } from '../types.js';

const TUNNEL_403 =
  /tunnel(?:ing socket| connection)? (?:failed|could not be established).*403|403 from proxy|proxy response \(403\)|ProxyError: 403/;
const TUNNEL_FAILED =
  /can't complete SOCKS5|unable to tunnel through proxy|unsuccessful tunnel|tunnel error|proxyconnect|ERR_TUNNEL_CONNECTION_FAILED/;
const PROXY_OWN_WORDS = anyOf(
  /X-Proxy-Error|blocked[ -]by[ -](?:the )?(?:network |sandbox )?(?:allowlist|denylist|network policy|egress)/,
  /network access (?:to \S+ )?(?:was|is) blocked|(?:host|domain) (?:is )?not (?:on|in) (?:the )?allowlist|host_not_allowed/,
);
const GO_FORBIDDEN = /(?:Get|Post|Head|Put) "https:[^"]*": Forbidden/;
const REFUSAL = anyOf(TUNNEL_403, TUNNEL_FAILED, PROXY_OWN_WORDS, GO_FORBIDDEN);
const SSH_REFUSAL = anyOf(
  /socat\[\d+\] E CONNECT|closed by UNKNOWN port 65535/,
  /\bnc: (?:authentication method negotiation|proxy error|connection failed, SOCKS)/,
);

export const proxy: Rule = {
  triggers: [
    'tunnel',
    'proxy',
    'blocked',
    'allowlist',
    'host_not_allowed',
    'Forbidden',
    'E CONNECT',
    'method negotiation',
    'SOCKS',
    'UNKNOWN port',
    ': 403',
    'a 403',
    'Authorization error',
  ],
  match(line, { before, after }) {
    if (SSH_REFUSAL.test(line)) return { capability: 'network', ...addressIn(line), viaProxy: true, detail: 'ssh' };
    if (REFUSAL.test(line))
      return {
        capability: 'network',
        ...([line, ...after].map(addressIn).find(({ resource }) => resource) ?? addressIn(line)),
        viaProxy: true,
      };
    // Over plain HTTP a proxy's 403 reads like the server's own, unless the server has said why.
    const url = /\b403\b|Authorization error/.test(line) ? urlIn(line) : undefined;
    const serverSpoke = before.some((earlier) => earlier.includes('remote: ') && !REFUSAL.test(earlier));
    return url && !serverSpoke ? { capability: 'network', ...url, viaProxy: true, needsProof: true } : undefined;
  },
};
