import type { Detail } from '../agents/needs.js';
import { abbreviateHome } from '../base/paths.js';
import { anyOf } from '../base/text.js';
import { findCache } from '../tools/index.js';

const BY_CODE = /\bE(?:PERM|ACCES|ROFS)\b|\(errno[ :=]+(?:1|13|30)\)|: not owner\b/;
const IN_WORDS = /not permitted|permission denied|read-only file ?system|blocked by sandbox|sandbox blocked/;
const BY_CLASS = /AccessDeniedException|ReadOnlyFileSystem|\bPermissionDenied\b/;
const IN_A_SENTENCE =
  /access to the path .* is denied|(?:do not|don.t) have permission to (?:save|open|view|access (?:it|the (?:file|folder)))|grant (?:write|read) permissions/;

/** EPERM, EACCES and EROFS, as programs spell them. */
export const REFUSED = anyOf(BY_CODE, IN_WORDS, BY_CLASS, IN_A_SENTENCE);

/** The trigger words of every rule that looks for `REFUSED`. */
export const REFUSAL_WORDS = [
  'EPERM',
  'EACCES',
  'EROFS',
  'not permitted',
  'permission denied',
  'PermissionDenied',
  'read-only file',
  'ReadOnlyFile',
  'AccessDeniedExc',
  '(errno',
  'not owner',
  'by sandbox',
  'sandbox blocked',
  'is denied',
  'have permission',
  'permissions for',
];

/** A tool that only warns has mostly carried on, and then this is not why it failed. */
export function isWarning(line: string, after: readonly string[]): boolean {
  return /^\s*(?:npm )?warn(?:ing)?\b/i.test(line) && !/fatal: .*reading the config/.test(after[0] ?? '');
}

export function cacheDetail(path: string | null): Detail | undefined {
  const inHome = path && abbreviateHome(path).replace(/^\/(?:root|(?:home|Users)\/[^/]+)(?=\/)/, '~');
  return inHome && (/^~\/(?:\.cache|Library\/Caches)(?:\/|$)/.test(inHome) || findCache(path)) ? 'cache' : undefined;
}

const PATHS = [
  // The folder that could not be made may lie far above the cache.
  /cache at (\/[^:]+): /,
  /['"`‘“]((?:~?\/|\.{0,2}\/?\.git\/)[^'"`’”]+)['"`’”]/,
  // Unquoted, a path may hold blanks, and ends where the error's wording begins.
  /(?:^|[\s=])((?:~?\/|\.git\/)(?:[^\s:]|:(?! )| (?![/(-])){1,400}?)(?:: | \()(?:\[?errno|e(?:perm|acces|rofs)|operation not|permission den|read-only)/i,
  /(?:^|[\s=(])((?:~?\/|\.git\/)[^\s:,;'"()]+)/,
  // A relative path must look like one.
  /['"`‘“]((?=[^\s'"`’”]*[./]\w)[\w.@][^\s:'"`’”]*)['"`’”]/,
  /(?:^|\s)((?=[^\s:]*[./]\w)[\w.@][^\s:'"]*): (?:operation not|permission den|read-only)/i,
];

export function pathIn(line: string): string | null {
  // A shell or a program may give its own path first: "/bin/sh: 1: cannot create …".
  const text = line.replace(/^\s*\S*\/\S+: (?:(?:\S+ )?\d+(?: \S+)?: |(?=cannot|can't|unable|failed|\/))/, '');
  const quoted = /\b(?:rename|copy(?:file)?|move|symlink|link) '[^']*' (?:->|to) '([^']+)'/.exec(text)?.[1];
  return (
    quoted ??
    /\bpath[:=] ?(\/[^\s,]+),/.exec(text)?.[1] ??
    PATHS.map((pattern) => pattern.exec(text)?.[1])
      .find(Boolean)
      ?.replace(/\.$/, '') ??
    null
  );
}

export interface Address {
  resource: string | null;
  port?: number;
}

const NAME = String.raw`[a-z\d_][\w.-]{0,252}`;
const ADDRESSES = [
  `getaddrinfo (?:EAI_AGAIN|ENOTFOUND|EAI_FAIL|EPERM) (${NAME})`,
  `resolve (?:host(?: ?name| address)?|address(?: for)?):? ['"‘]?(?!name\\b)(${NAME})`,
  `(?:resolving|resolve) ['"‘](${NAME})`,
  `(?:lookup|UnknownHostException:|unable to look up) (?!address)(${NAME})`,
  `connect(?:ing)? to (?:host )?(${NAME})(?: port |:)(\\d+)`,
  `(?:error connecting to|unknown host|could not reach host|policy: domain|destination:|network-outbound) (${NAME})(?::(\\d+))?`,
  `network access to "(${NAME})"`,
  `connection to (?:server at ")?(${NAME})(?:"[^,]*, port |:)(\\d+)`,
  `SOCKS5 connection to (${NAME})`,
  `cannot resolve (${NAME})`,
  `host='(${NAME})', port=(\\d+)`,
  `CONNECT (${NAME}):(\\d+)`,
].map((source) => new RegExp(source, 'i'));

export function urlIn(line: string): Address | undefined {
  const [, scheme, host, port] = /\b(https?):\/\/(?:[^\s/]*@)?([a-z\d_][\w.-]*)(?::(\d+))?/i.exec(line) ?? [];
  return host === undefined ? undefined : { resource: host, port: Number(port) || (scheme === 'http' ? 80 : 443) };
}

export function addressIn(line: string): Address {
  const url = urlIn(line);
  const [, host, port] = ADDRESSES.map((pattern) => pattern.exec(line)).find(Boolean) ?? [];
  if (host === undefined) {
    const [, bare, barePort] = /(?:^|[\s/(])((?:\d{1,3}\.){3}\d{1,3}|localhost):(\d+)/.exec(line) ?? [];
    return url ?? { resource: bare ?? null, port: Number(barePort) || undefined };
  }
  const name = host.replace(/\.$/, '');
  return url && (url.resource === name || /^[\d.]+$/.test(name))
    ? url
    : { resource: name, port: Number(port) || undefined };
}

/** What two resources have in common if they are the same denial: any file in npm's cache stands for all of it. */
export function subjectOf(resource: string | null): string | null {
  return resource?.replace(/(\/_cacache)\/.*/, '$1') ?? null;
}

/** git and ssh print the bytes of a non-ASCII name in octal. */
export function unescapeBytes(line: string): string {
  return line.replace(/(?:\\[23][0-7]{2})+/g, (run) =>
    Buffer.from(
      run
        .split('\\')
        .slice(1)
        .map((octal) => parseInt(octal, 8)),
    ).toString(),
  );
}
