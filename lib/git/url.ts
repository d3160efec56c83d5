import { resolve } from 'node:path';
import { attempt } from '../base/errors.js';
import { expandHome } from '../base/paths.js';
import { realPath } from '../gate/look.js';

export type GitUrl =
  | { protocol: 'file'; path: string }
  | { protocol: 'http' | 'https' | 'git' | 'ssh'; host: string; port: number | undefined };

const HOST = /^[\p{L}\p{N}_:][\p{L}\p{N}_.:-]*$/u;

/** Undefined for remote helpers (`ext::` among them), and for anything that ssh could take as an option. */
export function parseGitUrl(url: string): GitUrl | undefined {
  if (/^-|^[\w+.-]*::|\p{Cc}/u.test(url) || url === '') return undefined;
  const scheme = /^([a-z][a-z0-9+.-]*):\/\//i.exec(url)?.[1];
  if (scheme === 'file') return { protocol: 'file', path: attempt(() => decodeURIComponent(url.slice(7))) ?? url };
  if (scheme === undefined) {
    const host = /^(?:[^/:@]+@)?(\[[^\]/]+\]|[^/:]+):/.exec(url)?.[1];
    return host === undefined ? { protocol: 'file', path: url } : onHost('ssh', host, '');
  }
  const parsed = attempt(() => new URL(url));
  const protocol = scheme.includes('ssh') ? 'ssh' : scheme;
  if (!parsed || (protocol !== 'http' && protocol !== 'https' && protocol !== 'git' && protocol !== 'ssh')) {
    return undefined;
  }
  return onHost(protocol, parsed.hostname, parsed.port);
}

/** Without the brackets that a URL puts around an IPv6 address. */
export const bareHost = (name: string): string => name.replace(/^\[|\]$/g, '');

function onHost(protocol: 'http' | 'https' | 'git' | 'ssh', name: string, port: string): GitUrl | undefined {
  const host = bareHost(name);
  return HOST.test(host) ? { protocol, host, port: Number(port) || undefined } : undefined;
}

/** The form that is stored, shown and compared: without credentials, and a local path as its real path. */
export function publicUrl(url: string, worktree: string): string {
  const parsed = parseGitUrl(url);
  if (parsed?.protocol === 'file') return realPath(resolve(worktree, expandHome(parsed.path)));
  if (/^https?:/i.test(url)) return url.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/[?#].*/, '');
  return url.replace(/^([^/]*:\/\/[^/:@]*):[^/]*@/, '$1@');
}
