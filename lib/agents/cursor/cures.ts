import { homedir } from 'node:os';
import { join } from 'node:path';
import { allowedByKeys, byKeys, changeByKey, fullPath, ON_DENY_LIST, PRIVATE_LOOPBACK } from '../../access/keys.js';
import { isLoopback, listsHost } from '../../access/match.js';
import type { Access } from '../../access/types.js';
import { isWithin } from '../../base/paths.js';
import type { Layers } from '../../settings/layers.js';
import type { Cures, Escalation, Policy } from '../cures.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';
import { deniedHosts, readLayers, SETTINGS } from './settings.js';

/** An open network also lets a command listen. */
const isAboutNetwork = ({ capability }: Need): boolean => capability === 'network' || capability === 'listen';

function once(needs: readonly Need[]): Escalation[] {
  if (needs.every(isAboutNetwork))
    return [{ text: "required_permissions: ['full_network'] ('network' in builds of 2025)" }];
  const older = needs.every(({ capability }) => capability === 'git-write') ? " ('git_write' in builds of 2025)" : '';
  return [{ text: `required_permissions: ['all']${older}`, liftsEverything: true }];
}

const LISTS = { host: ['networkPolicy', 'allow'], write: ['additionalReadwritePaths'] };
const READ_PATHS = ['additionalReadPaths'];
const ASK_FOR_IT = "The agent can ask for required_permissions: ['full_network']";

function policyOf(settings: Layers, { platform, project, gitDir, commonDir }: Situation): Policy {
  const file = join(project, SETTINGS);
  const hasBoundary = settings.get('readBoundary') === 'workspace';
  const isOpen = settings.get('networkPolicy', 'default') === 'allow';
  // The project's list replaces the user's, where the other lists add up.
  const readable = [settings.get(...READ_PATHS)].flat().filter((path) => typeof path === 'string');
  // Without the boundary, what cannot be read is what .cursorignore lists.
  const keys = hasBoundary ? { ...LISTS, read: READ_PATHS } : LISTS;
  return {
    allowed: [
      ...(isOpen ? [{ kind: 'network', place: settings.placeOf('networkPolicy', 'default') } as const] : []),
      ...allowedByKeys(settings, LISTS),
      ...(hasBoundary ? readable : []).map((path): Access => ({ kind: 'read', value: fullPath(path) })),
    ],
    opens(narrowest, { capability, resource }, all) {
      if (capability === 'network' && isLoopback(resource))
        return platform === 'linux' ? PRIVATE_LOOPBACK : `there is no setting for that alone. ${ASK_FOR_IT}`;
      if (capability === 'network' && listsHost(deniedHosts(settings), resource ?? '')) return ON_DENY_LIST;
      if (capability === 'write' && settings.get('type') === 'workspace_readonly')
        return 'its type is workspace_readonly, under which no path can be made writable';
      if (capability !== 'listen') return byKeys(keys, narrowest);
      // Behind an allowlist, a command has a loopback of its own to listen on.
      const getsHosts = all.some((need) => need.capability === 'network' && !isLoopback(need.resource));
      if (isOpen || getsHosts || settings.list(...LISTS.host).length > 0) return undefined;
      return `there is no setting for that alone. ${ASK_FOR_IT}`;
    },
    changesFor: (accesses) => [
      ...(accesses.some(({ kind }) => kind === 'read') ? readable : []).map((add) => ({ file, key: READ_PATHS, add })),
      ...accesses.map((access) => changeByKey(file, keys, access)),
    ],
    hides: (path) => hasBoundary && !/^\/(usr|bin)\//.test(path) && !isWithin(path, join(homedir(), '.local/bin')),
    hasProxy: !isOpen,
    isPerWorktree: gitDir !== commonDir,
  };
}

export async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  return {
    once,
    forGood: () => policyOf(settings, situation),
    fault: settings.fault,
    denyList: deniedHosts(settings),
    unknownNetworkKey: settings.unknownKey(['networkPolicy'], ['version', 'default', 'allow', 'deny']),
    isOff: settings.get('type') === 'insecure_none',
  };
}
