import { dirname, join } from 'node:path';
import { configDir, dataDir, packageRoot, stateDir } from '../../base/paths.js';
import { exists, realPath } from '../../gate/look.js';
import type { Cures, Grant, Way } from '../cures.js';
import { grantByKeys, isLoopback, listsHost, ON_DENY_LIST, PRIVATE_LOOPBACK, type Permission } from '../grants.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';
import { deniedHosts, readLayers, SETTINGS } from './settings.js';

/** An open network also lets a command listen. */
const isAboutNetwork = ({ capability }: Need): boolean => capability === 'network' || capability === 'listen';

function once(needs: readonly Need[]): Way[] {
  if (needs.every(isAboutNetwork))
    return [{ text: "required_permissions: ['full_network'] ('network' in builds of 2025)" }];
  const older = needs.every(({ capability }) => capability === 'git-write') ? " ('git_write' in builds of 2025)" : '';
  return [{ text: `required_permissions: ['all']${older}`, liftsEverything: true }];
}

/** Under the read boundary the wrappers step aside until rw's own files, and its Node, can be read. */
function addOwnFolders(grant: Grant): void {
  const node = dirname(dirname(realPath(process.execPath)));
  const installed = exists(join(dataDir(), 'package')) ? [] : [packageRoot];
  for (const value of [dataDir(), configDir(), stateDir(), ...installed, ...(node.startsWith('/usr') ? [] : [node])]) {
    grant.changes.push({ key: ['additionalReadPaths'], value });
  }
  grant.remarks.push(
    'Under readBoundary "workspace" rw does nothing until it can read its own folders. They show which repositories you trust.',
  );
}

export async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const hasBoundary = settings.get('readBoundary') === 'workspace';
  function permissionFor({ capability, resource }: Need): Permission | string | undefined {
    if (capability === 'network') {
      if (isLoopback(resource)) return PRIVATE_LOOPBACK;
      return listsHost(deniedHosts(settings), resource ?? '') ? ON_DENY_LIST : { key: ['networkPolicy', 'allow'] };
    }
    if (capability === 'write') return { key: ['additionalReadwritePaths'] };
    // Without the boundary, what cannot be read is what .cursorignore lists.
    return capability === 'read' && hasBoundary ? { key: ['additionalReadPaths'] } : undefined;
  }
  return {
    once,
    denyList: deniedHosts(settings),
    forGood(needs) {
      const grant = grantByKeys(SETTINGS, needs, permissionFor);
      if (hasBoundary) addOwnFolders(grant);
      return grant;
    },
  };
}
