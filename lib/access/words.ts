import { abbreviateHome } from '../base/paths.js';
import type { Access } from './types.js';

const WHOLE: Partial<Record<Access['kind'], string>> = {
  network: 'the whole network',
  ports: 'every local port',
  git: 'write .git',
  project: "write the project's files",
};

export function wordAccess({ kind, value = '' }: Access): string {
  if (kind === 'host' || kind === 'setting') return value;
  if (kind === 'cache') return `keep in .cache/${value}`;
  return WHOLE[kind] ?? `${kind === 'variable' ? 'set' : kind} ${abbreviateHome(value)}`;
}
