import { abbreviateHome, isWithin } from '../base/paths.js';
import type { Grant } from './cures.js';
import { grantableValue, type Grantable } from './grantable.js';
import type { Detail, Need } from './needs.js';

/** A setting that lifts one need: a list to add the host or path to, or a switch, with all that it `opens`. */
export type Permission = { key: string[]; opens?: string };

export const isLoopback = (host: string | null): boolean =>
  /^(localhost|.*\.localhost|127\.[\d.]+|\[?::1\]?|0\.0\.0\.0)$/i.test(host ?? '');

/** Whether a list of an agent's, which may hold `*.example.test` or a port, has this host. */
export function listsHost(patterns: readonly string[], host: string): boolean {
  const name = host.toLowerCase().replace(/\.$/, '');
  return patterns
    .map((one) => one.toLowerCase().replace(/:\d+$/, ''))
    .some((one) => one === '*' || one === name || (one.startsWith('*.') && name.endsWith(one.slice(1))));
}

/** No setting lifts these. */
const BEYOND_SETTINGS: Partial<Record<Detail, string>> = {
  protected: 'the sandbox protects it inside the project, whatever the settings say',
  masked: 'the sandbox puts a placeholder there, whatever the settings say',
};

export const emptyGrant = (file: string): Grant => ({
  file,
  changes: [],
  steps: [],
  remarks: [],
  refusals: [],
  folders: [],
});

export function refuseNeed(grant: Grant, { capability, resource }: Need, why: string): void {
  grant.refusals.push(`Not proposed: ${capability}${resource ? ` ${resource}` : ''}: ${why}.`);
}

/** The host or folder to put on a list for this need. Where there is no safe one, the grant gets a refusal. */
export function valueFor(grant: Grant, need: Need, all: readonly Need[]): string | undefined {
  const valueOf = ({ capability, resource, isFolder = false }: Need): Grantable =>
    grantableValue(capability, resource, isFolder);
  const beyond = need.detail && BEYOND_SETTINGS[need.detail];
  const grantable = beyond ? { refusal: beyond } : valueOf(need);
  if ('refusal' in grantable) return void refuseNeed(grant, need, grantable.refusal);
  const { value } = grantable;
  if (need.capability !== 'write') return value;
  const others = all.filter(({ capability }) => capability === 'write').map(valueOf);
  if (others.some((other) => 'value' in other && other.value !== value && isWithin(value, other.value)))
    return undefined;
  grant.folders.push(value);
  return value;
}

/** A path in a line of advice. It came from a command's output, so anything but a plain one is quoted. */
export function showPath(path: string): string {
  const short = abbreviateHome(path);
  return /^[\w.~/@:+-]+$/.test(short) ? short : JSON.stringify(short);
}

export function addPermission(grant: Grant, need: Need, all: readonly Need[], { key, opens }: Permission): void {
  const name = key.join('.');
  if (opens) {
    grant.changes.push({ key, value: true });
    grant.steps.push(`set ${name} = true (this opens ${opens})`);
    grant.remarks.push(`This is a wide grant: ${name} opens ${opens}.`);
  } else if (need.capability === 'network' && need.resource === null) {
    grant.steps.push(`add the host to ${name}`);
  } else {
    const value = valueFor(grant, need, all);
    if (value === undefined) return;
    grant.changes.push({ key, value });
    grant.steps.push(`add ${showPath(value)} to ${name}`);
  }
}

/** For an agent whose settings are plain lists and switches. `permissionFor` gives a string to say why there is none. */
export function grantByKeys(
  file: string,
  needs: readonly Need[],
  permissionFor: (need: Need) => Permission | string | undefined,
): Grant {
  const grant = emptyGrant(file);
  for (const need of needs) {
    const permission =
      permissionFor(need) ??
      (need.capability === 'git-write'
        ? 'the git directory holds hooks and settings that run outside the sandbox'
        : 'there is no narrow setting for it');
    if (typeof permission === 'string') refuseNeed(grant, need, permission);
    else addPermission(grant, need, needs, permission);
  }
  return grant;
}

export const PRIVATE_LOOPBACK = 'the sandbox has a loopback of its own, so allowing it reaches no local server';
export const ON_DENY_LIST = 'it is on the deny list';
