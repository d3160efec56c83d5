import type { Cures, GrantNeed } from '../cures.js';
import {
  grantByKeys,
  isLinkedWorktree,
  isLoopback,
  listsHost,
  ON_DENY_LIST,
  ownFolders,
  PRIVATE_LOOPBACK,
  WORKS_ANYWAY,
  type Verdict,
} from '../grants.js';
import type { Situation } from '../types.js';
import { once } from './once.js';
import { deniedHosts, readLayers, SETTINGS } from './settings.js';

const READ_PATHS = 'additionalReadPaths';
const ASK_FOR_IT = "The agent can ask for required_permissions: ['full_network']";

export async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const hasBoundary = settings.get('readBoundary') === 'workspace';
  const isOpen = settings.get('networkPolicy', 'default') === 'allow';
  // The project's list replaces the user's, where the other lists add up.
  const readable = [settings.get(READ_PATHS)].flat().filter((path) => typeof path === 'string');
  const list = (...key: string[]): Verdict => ({ key, has: settings.list(...key) });

  function permissionFor({ capability, resource, variables }: GrantNeed, mayListen: boolean): Verdict {
    if (capability === 'network') {
      if (isLoopback(resource)) return PRIVATE_LOOPBACK;
      if (listsHost(deniedHosts(settings), resource ?? '')) return ON_DENY_LIST;
      return isOpen ? WORKS_ANYWAY : list('networkPolicy', 'allow');
    }
    if (capability === 'listen') return mayListen ? WORKS_ANYWAY : `there is no setting for that alone. ${ASK_FOR_IT}`;
    if (capability === 'write' && settings.get('type') === 'workspace_readonly')
      return 'its type is workspace_readonly, under which no path can be made writable';
    if (capability === 'write') return variables ? undefined : list('additionalReadwritePaths');
    // Without the boundary, what cannot be read is what .cursorignore lists.
    return capability === 'read' && hasBoundary ? { key: [READ_PATHS], has: readable } : undefined;
  }

  return {
    once,
    denyList: deniedHosts(settings),
    unknownNetworkKey: settings.unknownKey(['networkPolicy'], ['version', 'default', 'allow', 'deny']),
    isOff: settings.get('type') === 'insecure_none',
    foreseen: hasBoundary ? ownFolders() : [],
    forGood(needs) {
      // Behind an allowlist, a command has a loopback of its own to listen on.
      const hasHosts =
        settings.list('networkPolicy', 'allow').length > 0 ||
        needs.some((need) => need.capability === 'network' && typeof permissionFor(need, false) === 'object');
      const grant = grantByKeys(SETTINGS, needs, (need) => permissionFor(need, isOpen || hasHosts));
      if (grant.changes.some(({ key }) => key[0] === READ_PATHS))
        grant.changes.unshift(...readable.map((add) => ({ key: [READ_PATHS], add })));
      if (needs.some((need) => need.capability === 'read' && need.isKnown && grant.opens.has(need)))
        grant.remarks.push("rw's folders show which repositories you trust.");
      return { ...grant, hasProxy: !isOpen, isPerWorktree: isLinkedWorktree(situation) };
    },
  };
}
