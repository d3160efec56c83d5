// For the agents whose settings are plain lists and switches.

import { isAbsolute, resolve } from 'node:path';
import { expandHome } from '../base/paths.js';
import type { Layers } from '../settings/layers.js';
import { showPath } from './match.js';
import type { Access, GrantChange } from './types.js';

export type Keys = Partial<Record<Access['kind'], string[]>>;

export const PRIVATE_LOOPBACK = 'the sandbox has a loopback of its own, so allowing it reaches no local server';
export const ON_DENY_LIST = 'it is on the deny list';
export const NO_SETTING = 'there is no narrow setting for it';

export const onlyForEveryProject = (why: string): string =>
  `${why}. rw grant --every-project writes to your own settings, which serve every project`;

/** A path of a settings file. A relative one, which lies in the project, stays as it is. */
export function fullPath(path: string): string {
  const expanded = expandHome(path);
  return isAbsolute(expanded) ? resolve(expanded) : expanded;
}

export function allowedByKeys(settings: Layers, keys: Keys): Access[] {
  return (Object.entries(keys) as [Access['kind'], string[]][]).flatMap(([kind, key]): Access[] => {
    const place = settings.placeOf(...key);
    if (kind === 'network' || kind === 'ports') return settings.get(...key) === true ? [{ kind, place }] : [];
    return settings.list(...key).map((value) => ({ kind, value: kind === 'host' ? value : fullPath(value), place }));
  });
}

export function changeByKey(
  file: string,
  keys: Keys,
  access: Access,
  spell = (path: string): string => path,
): GrantChange {
  const { kind, value = '' } = access;
  const change = kind === 'network' || kind === 'ports' ? { set: true } : { add: spell(value) };
  return { file, key: keys[kind] ?? [], access, ...change };
}

/** A change as a person would make it. */
export function stepOf(change: GrantChange): string {
  const key = change.key.map((part) => (/^[\w.-]+$/.test(String(part)) ? part : JSON.stringify(part))).join('.');
  if ('set' in change) return `set ${key} = ${JSON.stringify(change.set)}`;
  return `add ${typeof change.add === 'string' && change.add ? showPath(change.add) : 'the host'} to ${key}`;
}

/** The default answer for a need: the access itself if the agent has a setting for it, or else why not. */
export function byKeys(keys: Keys, wanted: Access | string): Access | string {
  if (typeof wanted === 'string' || keys[wanted.kind]) return wanted;
  return wanted.kind === 'git' ? 'the git directory holds hooks and settings that run outside the sandbox' : NO_SETTING;
}
