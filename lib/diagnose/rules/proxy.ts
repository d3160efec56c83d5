import { addressIn, urlIn } from '../extract.js';
import type { Rule } from '../types.js';

const REFUSAL =
  /tunnel(?:ing socket| connection)? (?:failed|could not be established).*403|403 from proxy|proxy response \(403\)|unable to tunnel through proxy|unsuccessful tunnel|tunnel error|proxyconnect|X-Proxy-Error|blocked[ -]by[ -](?:network |sandbox )?(?:allowlist|denylist|network policy)|ERR_TUNNEL_CONNECTION_FAILED|(?:Get|Post|Head|Put) "https:[^"]*": Forbidden/i;
const SSH_REFUSAL =
  /socat\[\d+\] E CONNECT|\bnc: (?:authentication method negotiation|proxy error|connection failed, SOCKS)|closed by UNKNOWN port 65535/i;

export const proxy: Rule = {
  triggers:
    'tunnel|proxy|blocked by|blocked-by|Forbidden|method negotiation|SOCKS error|UNKNOWN port|: 403|Authorization error|remote: '.split(
      '|',
    ),
  match(line, before) {
    if (SSH_REFUSAL.test(line)) return { capability: 'network', ...addressIn(line), viaProxy: true, detail: 'ssh' };
    if (REFUSAL.test(line)) return { capability: 'network', ...addressIn(line), viaProxy: true };
    // Over plain HTTP a proxy's 403 reads like the server's own, unless the server has said why.
    const url = /\b403\b|Authorization error/.test(line) ? urlIn(line) : undefined;
    const serverSpoke = before.some((earlier) => earlier.includes('remote: ') && !REFUSAL.test(earlier));
    return url && !serverSpoke ? { capability: 'network', ...url, viaProxy: true, needsProof: true } : undefined;
  },
};
