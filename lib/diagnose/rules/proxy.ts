import { anyOf } from '../../base/text.js';
import { addressIn, urlIn } from '../extract.js';
import type { Rule } from '../types.js';

const TUNNEL_403 =
  /tunnel(?:ing socket| connection)? (?:failed|could not be established).*403|403 from proxy|proxy response \(403\)|ProxyError: 403/;
const TUNNEL_FAILED =
  /can't complete SOCKS5|unable to tunnel through proxy|unsuccessful tunnel|tunnel error|proxyconnect|ERR_TUNNEL_CONNECTION_FAILED/;
const PROXY_OWN_WORDS = anyOf(
  /X-Proxy-Error|blocked[ -]by[ -](?:the )?(?:network |sandbox )?(?:allowlist|denylist|network policy|egress)/,
  /blocked by (?:the )?sandbox network|connection blocked by|not allowed by (?:the )?(?:network|sandbox) policy/,
  /network access (?:to \S+ )?(?:was|is) blocked|(?:host|domain) (?:is )?not (?:on|in) (?:the )?allowlist|host_not_allowed/,
);
/** Go gives only the words of the proxy's status line. Claude Code's puts its reason there. */
const GO_FORBIDDEN =
  /(?:Get|Post|Head|Put|Patch|Delete) "https:[^"]*": (?:Forbidden|user denied|host is (?:not )?on the \w+ ?list)/;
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
    'not allowed by',
    'host_not_allowed',
    'Forbidden',
    'user denied',
    'host is on',
    'host is not on',
    'E CONNECT',
    'method negotiation',
    'SOCKS',
    'UNKNOWN port',
    ': 403',
    'a 403',
    'Authorization error',
    'authorized to access',
    'code 403',
    'status 403',
  ],
  match(line, { before, after }) {
    if (SSH_REFUSAL.test(line))
      return { capability: 'network', ...addressIn(line), viaProxy: true, detail: 'ssh', wording: 'refusal' };
    if (REFUSAL.test(line))
      return {
        capability: 'network',
        ...([line, ...after].map(addressIn).find(({ resource }) => resource) ?? addressIn(line)),
        viaProxy: true,
        wording: 'refusal',
      };
    // Over plain HTTP a proxy's 403 reads like the server's own, unless the server has said why.
    const url = /\b403\b|Authorization error|not authorized to access|\bForbidden\b/.test(line)
      ? urlIn(line)
      : undefined;
    const serverSpoke = before.some((earlier) => earlier.includes('remote: ') && !REFUSAL.test(earlier));
    return url && !serverSpoke ? { capability: 'network', ...url, viaProxy: true, wording: 'ordinary' } : undefined;
  },
};
