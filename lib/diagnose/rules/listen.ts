import { REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const LISTENING = /\blisten(?:ing)?\b|\bbind(?:ing)?\b|BindException/i;
// Python and Rust name the call on one line and the error on a later one.
const CALL = /\.(?:bind|listen)\(|server_bind|Listener::bind/;

export const listen: Rule = {
  triggers: ['.bind(', '.listen(', 'server_bind', '::bind', '.bind0'],
  match(line, before) {
    if (/Net\.(?:bind0|listen)/.test(line) && REFUSED.test(before.at(-1) ?? ''))
      return { capability: 'listen', resource: null };
    if (!REFUSED.test(line)) return undefined;
    if (!LISTENING.test(line) && (line.includes('/') || !CALL.test(before.at(-1) ?? ''))) return undefined;
    const [, host, port] =
      /((?:\d{1,3}\.){3}\d{1,3}|localhost|\[?::1?\]?|(?<= )(?=:\d))(?:(?::|', )(\d+))?/.exec(line) ?? [];
    const number = Number(port ?? /port (\d+)/i.exec(line)?.[1]) || undefined;
    // Ports below 1024 are refused to every ordinary user.
    const needsProof = number !== undefined && number < 1024 && !/EPERM|not permitted/i.test(line);
    const resource = number ? `${host || 'localhost'}:${number}` : host || null;
    return { capability: 'listen', resource, needsProof };
  },
};
