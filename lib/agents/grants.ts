// What the agents' grants have in common.

import { dirname, join } from 'node:path';
import { abbreviateHome, configDir, dataDir, expandHome, isWithin, packageRoot, stateDir } from '../base/paths.js';
import { exists, realPath } from '../gate/look.js';
import type { Cures, Grant, GrantNeed as Need } from './cures.js';
import { grantableValue } from './grantable.js';
import type { Detail } from './needs.js';
import type { Situation } from './types.js';

/** A setting that lifts one need: a list to add the host or path to, with what it `has` in any file; or a switch. */
export type Permission = { key: string[] } & (
  | { has?: readonly string[]; understandsTilde?: boolean }
  | { opens: 'network' | 'ports'; isOn?: boolean; scope?: string }
);

const WIDE = { network: 'the whole network', ports: 'every local port' };

/** For a need that takes no setting. */
export const WORKS_ANYWAY = Symbol();

/** A string says why no setting lifts the need. Undefined is for one that the agent has no key for. */
export type Verdict = Permission | typeof WORKS_ANYWAY | string | undefined;

export const isLoopback = (host: string | null): boolean =>
  /^(localhost|.*\.localhost|127\.[\d.]+|\[?::1\]?|0\.0\.0\.0)$/i.test(host ?? '');

/** Whether a list of an agent's, in which a name may have a `*` or a port, has this host. */
export function listsHost(patterns: readonly string[], host: string): boolean {
  const name = host.toLowerCase().replace(/\.$/, '');
  return patterns
    .map((one) => one.toLowerCase().replace(/:\d+$/, ''))
    .some((one) =>
      new RegExp(
        `^${one
          .split(/\*+/)
          .map((part) => part.replace(/\W/g, '\\$&'))
          .join('.*')}$`,
      ).test(name),
    );
}

/** No setting lifts these. */
const BEYOND_SETTINGS: Partial<Record<Detail, string>> = {
  protected: 'the sandbox protects it inside the project, whatever the settings say',
  masked: 'the sandbox puts a placeholder there, whatever the settings say',
};

export const emptyGrant = (file: string): Grant => ({
  file,
  changes: [],
  opens: new Map(),
  steps: [],
  remarks: [],
  refusals: new Map(),
  folders: [],
  staysOutOfGit: false,
});

/**
 * Notes what this need opens, and gives the host or folder to put on a list for it. It gives nothing where the settings
 * have that already, or where there is no safe one: then the grant gets a refusal.
 */
export function valueFor(grant: Grant, need: Need, all: readonly Need[], has: readonly string[]): string | undefined {
  const beyond = need.detail && BEYOND_SETTINGS[need.detail];
  const grantable = beyond ? { refusal: beyond } : grantableValue(need);
  if ('refusal' in grantable) return void grant.refusals.set(need, grantable.refusal);
  const { value, isUnusual } = grantable;
  if (need.capability === 'network') {
    if (listsHost(has, value)) return undefined;
    grant.opens.set(need, { kind: 'host', value });
    return value;
  }
  const kind = need.capability === 'read' ? 'read' : 'write';
  const isListed = has.some((folder) => isWithin(value, expandHome(folder)));
  const isInAnother = all
    .filter((other) => other.capability === kind && !other.variables)
    .map(grantableValue)
    .some((other) => 'value' in other && !other.isUnusual && other.value !== value && isWithin(value, other.value));
  const isPassedOver = kind === 'write' && !has.map(expandHome).some((one) => isWithin(value, one) && exists(one));
  if (isInAnother || (isListed && !isPassedOver)) return undefined;
  grant.opens.set(need, { kind, value, isUnusual });
  if (kind === 'write') grant.folders.push(value);
  return value;
}

/** A path in a line of advice. It came from a command's output, so anything but a plain one is quoted. */
export function showPath(path: string): string {
  const short = abbreviateHome(path);
  return /^[\w.~/@:+-]+$/.test(short) ? short : JSON.stringify(short);
}

/** A path as it goes into the file. With `~` it is right for the whole team, and any other is this machine's. */
export function spell(grant: Grant, path: string, understandsTilde = true): string {
  const spelled = understandsTilde ? abbreviateHome(path) : path;
  if (spelled.startsWith('/')) grant.staysOutOfGit = true;
  return spelled;
}

export function addPermission(grant: Grant, need: Need, all: readonly Need[], permission: Permission): void {
  const { key } = permission;
  const name = key.join('.');
  if ('opens' in permission) {
    if (permission.isOn) return;
    const opens = [WIDE[permission.opens], permission.scope].filter(Boolean).join(', ');
    grant.changes.push({ key, set: true, need });
    grant.opens.set(need, { kind: permission.opens });
    grant.steps.push(`set ${name} = true (this opens ${opens})`);
    const pushes = permission.opens === 'network' ? ' Pushes then go straight out.' : '';
    grant.remarks.push(`This is a wide grant: it opens ${opens}.${pushes}`);
  } else if (need.capability === 'network' && need.resource === null) {
    grant.steps.push(`add the host to ${name}`);
  } else {
    const value = valueFor(grant, need, all, permission.has ?? []);
    if (value === undefined) return;
    grant.changes.push({ key, add: spell(grant, value, permission.understandsTilde ?? false), need });
    grant.steps.push(`add ${showPath(value)} to ${name}`);
  }
}

/** For an agent whose settings are plain lists and switches. */
export function grantByKeys(file: string, needs: readonly Need[], permissionFor: (need: Need) => Verdict): Grant {
  const grant = emptyGrant(file);
  for (const need of needs) {
    const permission =
      permissionFor(need) ??
      (need.capability === 'git-write'
        ? 'the git directory holds hooks and settings that run outside the sandbox'
        : 'there is no narrow setting for it');
    if (typeof permission === 'string') grant.refusals.set(need, permission);
    else if (permission !== WORKS_ANYWAY) addPermission(grant, need, needs, permission);
  }
  return grant;
}

/** Moves a cache into `project`. `key` is the agent's table of variables, and `has` reads one of them. */
export function addVariables(
  grant: Grant,
  need: Need,
  project: string,
  key: string[],
  has: (name: string) => unknown,
): void {
  const variables = Object.entries(need.variables ?? {});
  if (variables.every(([name, path]) => has(name) === join(project, path))) return;
  for (const [name, path] of variables) grant.changes.push({ key: [...key, name], set: join(project, path), need });
  grant.opens.set(need, { kind: 'variable', value: variables.map((pair) => pair.join('=')).join(' '), project });
  grant.staysOutOfGit = true;
}

/** What a sandbox must be able to read for rw to work in it. `data` is the part of rw's data folder that it needs. */
export function ownFolders(data = dataDir()): NonNullable<Cures['foreseen']> {
  const node = dirname(dirname(realPath(process.execPath)));
  const installed = exists(join(dataDir(), 'package')) ? join(dataDir(), 'package') : packageRoot;
  return [data, configDir(), stateDir(), installed, ...(node.startsWith('/usr') ? [] : [node])].map((resource) => ({
    need: { capability: 'read', resource, isFolder: true, isKnown: true },
    why: 'rw does nothing there until it can read its own files',
  }));
}

export const isLinkedWorktree = ({ gitDir, commonDir }: Situation): boolean => gitDir !== commonDir;

export const PRIVATE_LOOPBACK = 'the sandbox has a loopback of its own, so allowing it reaches no local server';
export const ON_DENY_LIST = 'it is on the deny list';
