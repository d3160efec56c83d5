import { abbreviateHome, isWithin } from '../base/paths.js';
import { exists } from '../gate/look.js';
import type { Access } from './types.js';

export const isLoopback = (host: string | null): boolean =>
  /^(localhost|.*\.localhost|127\.[\d.]+|\[?::1\]?|0\.0\.0\.0)$/i.test(host ?? '');

/** Whether a list of an agent's, in which a name may have a `*` or a port, has this host. */
export function listsHost(patterns: readonly string[], host: string): boolean {
  const name = host.toLowerCase().replace(/\.$/, '');
  return patterns
    .map((one) => one.toLowerCase().replace(/:\d+$/, ''))
    .map((one) => one.split(/\*+/).map((part) => part.replace(/\W/g, '\\$&')))
    .some((parts) => new RegExp(`^${parts.join('.*')}$`).test(name));
}

/** A path in a line of advice. It came from a command's output, so anything but a plain one is quoted. */
export function showPath(path: string): string {
  const short = abbreviateHome(path);
  return /^[\w.~/@:+-]+$/.test(short) ? short : JSON.stringify(short);
}

function includes(wider: Access, { kind, value = '' }: Access): boolean {
  if (wider.kind === 'network') return ['network', 'host', 'ports'].includes(kind);
  if (wider.kind !== kind) return false;
  if (kind === 'host') return wider.value === value || listsHost([wider.value ?? ''], value);
  return kind === 'write' || kind === 'read' ? isWithin(value, wider.value ?? '') : (wider.value ?? '') === value;
}

export const covers = (allowed: readonly Access[], access: Access): boolean =>
  allowed.some((one) => includes(one, access));

/** A Linux sandbox passes over a writable folder that does not exist. */
export const inForce = (allowed: readonly Access[]): Access[] =>
  allowed.filter(({ kind, value = '' }) => kind !== 'write' || exists(value));
