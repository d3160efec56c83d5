import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

export const packageRoot = join(__dirname, '..', '..');

export function xdgDir(variable: string, fallback: string): string {
  const value = process.env[variable];
  return value && isAbsolute(value) ? value : join(homedir(), fallback);
}

export const configDir = (): string => join(xdgDir('XDG_CONFIG_HOME', '.config'), 'rw-flush');
export const dataDir = (): string => join(xdgDir('XDG_DATA_HOME', '.local/share'), 'rw-flush');
export const stateDir = (): string => join(xdgDir('XDG_STATE_HOME', '.local/state'), 'rw-flush');
export const wrappersDir = (): string => join(dataDir(), 'bin');

/** Every folder of wrappers holds this file, so that a search for the real tool can pass it by. */
export const WRAPPERS_MARK = '.rw-wrappers';

/** True for `folder` itself, too. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** The path, then each folder above it, ending at the root. */
export function lineage(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...lineage(parent)];
}

export function expandHome(path: string): string {
  return path === '~' || path.startsWith('~/') ? homedir() + path.slice(1) : path;
}

export function abbreviateHome(path: string): string {
  return isWithin(path, homedir()) ? `~${path.slice(homedir().length)}` : path;
}
