import { REFUSAL_WORDS, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const LISTENING =
  /\blisten(?:ing|er)?\b|\bbind(?:ing)?\b|BindException|start(?:ing)? (?:the |\w+ )?server|(?:free|available) port|server socket|open a TCP socket/i;
// Python and Rust name the call above the error, and Java below it.
const CALL = /\.(?:bind|listen)\(|server_bind|Listener::bind/;

export const listen: Rule = {
  triggers: REFUSAL_WORDS,
  match(line, { before, after }) {
    if (!REFUSED.test(line)) return undefined;
    const isCalled =
      CALL.test(before.slice(-2).join()) || /Net\.(?:bind0|listen)|Socket\.(?:Do)?Bind/.test(after[0] ?? '');
    if (!LISTENING.test(line) && (line.includes('/') || !isCalled)) return undefined;
    const [, host, port] =
      /((?:\d{1,3}\.){3}\d{1,3}|localhost|\[?::1?\]?|(?<= )(?=:\d))(?:(?::|', )(\d+))?/.exec(line) ?? [];
    const number = Number(port ?? /port (\d+)/i.exec(line)?.[1]) || undefined;
    const resource = number ? `${host || 'localhost'}:${number}` : host || null;
    return { capability: 'listen', resource, wording: 'refusal' };
  },
};
