// What Codex's settings allow, in whichever of its two systems is in force.

import { fullPath } from '../../access/keys.js';
import type { Access } from '../../access/types.js';
import { isWithin } from '../../base/paths.js';
import { isTable } from '../../settings/parse.js';
import type { Situation } from '../types.js';
import { TABLE } from './git-rules.js';
import { hostsWith, MANAGED_NETWORK, profilesOf, PROXY, type CodexConfig } from './settings.js';

/** With the network on, each of these lets a command further out. */
const WAYS_OUT = /^(unix_sockets|dangerously_.*|proxy_url|socks_url)$/;

/** A list in the project's file replaces the user's. */
export const writableRoots = ({ layers }: CodexConfig): string[] =>
  [layers.get(TABLE, 'writable_roots')].flat().filter((root) => typeof root === 'string');

export const isReadOnly = (config: CodexConfig): boolean =>
  config.mode === 'read-only' || profilesOf(config)[0] === ':read-only';

/** For each path, its access and the key that gives it. */
export function pathRules(
  config: CodexConfig,
  { project }: Situation,
): Map<string, { access: unknown; key: string[] }> {
  if (config.profile === undefined) {
    const rule = { access: 'write', key: [TABLE, 'writable_roots'] };
    return new Map((isReadOnly(config) ? [] : writableRoots(config)).map((root) => [fullPath(root), rule]));
  }
  const rules = profilesOf(config).flatMap((name) => {
    const key = ['permissions', name, 'filesystem'];
    return config.layers.entries(...key).flatMap(([path, given]) => {
      const folder = { ':workspace_roots': project, ':root': '/' }[path] ?? path;
      const below = isTable(given) ? Object.entries(given) : [['.', given] as const];
      return below.map(([rest, access]) => [fullPath(`${folder}/${rest}`), { access, key }] as const);
    });
  });
  return new Map(rules.filter(([path]) => path.startsWith('/')));
}

/** The key that switches the network on, if one does. */
export function networkKey(config: CodexConfig): string[] | undefined {
  const { layers, profile } = config;
  const inProfiles = profilesOf(config).map((name) => ['permissions', name, 'network', 'enabled']);
  const keys = profile !== undefined || isReadOnly(config) ? inProfiles : [[TABLE, 'network_access']];
  const key = keys.findLast((one) => layers.get(...one) !== undefined);
  return key && layers.get(...key) === true ? key : undefined;
}

export function isProxyOn({ layers, required }: CodexConfig): boolean {
  const isOn = layers.all(...PROXY).map((value) => (isTable(value) ? value.enabled : value));
  const said = required.get(...PROXY) ?? isOn.findLast((value) => value !== undefined);
  return said === true || required.get(MANAGED_NETWORK, 'enabled') === true;
}

function networkAccess(config: CodexConfig): Access[] {
  const { layers } = config;
  const key = networkKey(config);
  if (!key) return [];
  if (!isProxyOn(config)) return [{ kind: 'network', place: layers.placeOf(...key) }];
  const more = [PROXY, ...profilesOf(config).map((name) => ['permissions', name, 'network'])]
    .flatMap((table) => layers.entries(...table))
    .filter(([name, value]) => WAYS_OUT.test(name) && value !== false);
  return [
    ...hostsWith(config, 'allow').map((value): Access => ({ kind: 'host', value })),
    ...more.map(([value]): Access => ({ kind: 'setting', value })),
  ];
}

export function allowedBy(config: CodexConfig, situation: Situation): Access[] {
  const { commonDir, gitDir } = situation;
  const rules = pathRules(config, situation);
  const isInGit = (path: string): boolean => commonDir !== undefined && isWithin(path, commonDir);
  const paths = [...rules].flatMap(([value, { access, key }]): Access[] => {
    const place = config.layers.placeOf(...key);
    if (!isInGit(value)) return access === 'write' ? [{ kind: 'write', value, place }] : [];
    if (access !== 'write') return [{ kind: 'shut', value }];
    return value === gitDir && rules.get(commonDir ?? '')?.access === 'write' ? [{ kind: 'git', place }] : [];
  });
  const writesProject = config.mode === 'workspace-write' || profilesOf(config)[0] === ':workspace';
  return [...(writesProject ? [{ kind: 'project' } as const] : []), ...networkAccess(config), ...paths];
}
