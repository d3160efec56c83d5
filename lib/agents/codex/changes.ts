// The changes that make Codex's settings allow more.

import type { Access, GrantChange } from '../../access/types.js';
import { abbreviateHome } from '../../base/paths.js';
import type { SettingChange } from '../../settings/change.js';
import { isTable } from '../../settings/parse.js';
import type { Situation } from '../types.js';
import { isProxyOn, isReadOnly, networkKey, writableRoots } from './allowed.js';
import { gitRules, TABLE, temporaryFolderRules } from './git-rules.js';
import { PROXY, type CodexConfig } from './settings.js';

type Change = SettingChange & Pick<GrantChange, 'copyOf'>;

export const OWN_PROFILE = 'rw-flush';

export const customProfile = ({ profile }: CodexConfig): string | undefined =>
  profile?.startsWith(':') ? undefined : profile;

/** A profile that lies in a file unused is never switched on. */
function unusedName(config: CodexConfig, count = 1): string {
  const name = count === 1 ? OWN_PROFILE : `${OWN_PROFILE}-${count}`;
  return config.layers.get('permissions', name) === undefined ? name : unusedName(config, count + 1);
}

/** Moves to a profile, which allows and shuts all that the other system did. */
function startProfile(config: CodexConfig, name: string, staysReadOnly: boolean): Change[] {
  const inProfile = (...key: string[]): string[] => ['permissions', name, ...key];
  const changes: Change[] = [
    ...(config.own.get('sandbox_mode') === undefined ? [] : [{ key: ['sandbox_mode'], set: undefined }]),
    { key: ['default_permissions'], set: name },
    { key: inProfile('extends'), set: staysReadOnly ? ':read-only' : ':workspace' },
  ];
  if (config.profile !== undefined || isReadOnly(config)) return changes;
  for (const add of writableRoots(config)) {
    const copyOf = { key: [TABLE, 'writable_roots'], add };
    changes.push({ key: inProfile('filesystem', abbreviateHome(add)), set: 'write', copyOf });
  }
  for (const [path, set] of temporaryFolderRules(config.layers))
    changes.push({ key: inProfile('filesystem', path), set });
  const key = networkKey(config);
  return key ? [...changes, { key: inProfile('network', 'enabled'), set: true, copyOf: { key, set: true } }] : changes;
}

const hasProxyTable = ({ layers }: CodexConfig): boolean => isTable(layers.get(...PROXY));

/** Whether this access needs a permission profile, as `sandbox_mode` cannot express it. */
export function needsProfile(config: CodexConfig, accesses: readonly Access[]): boolean {
  const has = (kind: Access['kind']): boolean => accesses.some((access) => access.kind === kind);
  const listsHosts = hasProxyTable(config) && isProxyOn(config) && networkKey(config) !== undefined;
  return (
    config.profile !== undefined ||
    has('git') ||
    (has('host') && !listsHosts) ||
    (isReadOnly(config) && !has('project'))
  );
}

function inMode({ kind, value = '' }: Access): Change[] {
  if (kind === 'project') return [{ key: ['sandbox_mode'], set: 'workspace-write' }];
  if (kind === 'network') return [{ key: [TABLE, 'network_access'], set: true }];
  if (kind === 'host') return [{ key: [...PROXY, 'domains', value], set: 'allow' }];
  return [{ key: [TABLE, 'writable_roots'], add: abbreviateHome(value) }];
}

function inProfile(config: CodexConfig, situation: Situation, name: string, { kind, value = '' }: Access): Change[] {
  const network = (...key: string[]): string[] => ['permissions', name, 'network', ...key];
  const rule = (path: string, set: string): Change => ({
    key: ['permissions', name, 'filesystem', abbreviateHome(path)],
    set,
  });
  if (kind === 'git') return gitRules(situation).map(([path, access]) => rule(path, access));
  if (kind === 'write' || kind === 'shut') return [rule(value, kind === 'write' ? 'write' : 'read')];
  if (kind === 'project') return [{ key: ['permissions', name, 'extends'], set: ':workspace' }];
  const switchOn = { key: network('enabled'), set: true };
  if (kind === 'network') return [switchOn];
  const host = { key: network('domains', value), set: 'allow' };
  const isUsersProxy = isProxyOn(config) && networkKey(config) && !name.startsWith(OWN_PROFILE);
  if (isUsersProxy) return [host];
  const proxy = { key: hasProxyTable(config) ? [...PROXY, 'enabled'] : PROXY, set: true };
  return [proxy, switchOn, { key: network('allow_local_binding'), set: true }, host];
}

export function changesFor(config: CodexConfig, situation: Situation, accesses: readonly Access[]): GrantChange[] {
  const { file, own } = config;
  const each = (changesOf: (access: Access) => Change[]): GrantChange[] =>
    accesses.flatMap((access) => changesOf(access).map((change) => ({ ...change, file, access })));
  if (!needsProfile(config, accesses)) {
    const kept = accesses.some(({ kind }) => kind === 'write') ? writableRoots(config) : [];
    return [...kept.map((add) => ({ file, key: [TABLE, 'writable_roots'], add })), ...each(inMode)];
  }
  const custom = customProfile(config);
  const name = custom ?? unusedName(config);
  // A profile of rw's in the user's file may be taken back, and the project's must work without it.
  const isBorrowed = custom?.startsWith(OWN_PROFILE) && own.get('default_permissions') === undefined;
  const start = custom && !isBorrowed ? [] : startProfile(config, name, isReadOnly(config));
  return [...start.map((change) => ({ ...change, file })), ...each((one) => inProfile(config, situation, name, one))];
}
