import { join, resolve } from 'node:path';
import { groupBy, unique } from '../../base/lists.js';
import { expandHome, lineage } from '../../base/paths.js';
import { exists } from '../../gate/look.js';
import type { Cures, Way } from '../cures.js';
import { grantByKeys, type Permission } from '../grants.js';
import type { Capability, Need } from '../needs.js';
import type { Situation } from '../types.js';
import { readLayers, SETTINGS } from './settings.js';

const isAboutFiles = ({ capability }: Need): boolean => ['read', 'write', 'git-write'].includes(capability);

/** It mounts what it is given, and so passes over a path that does not exist yet. */
function pathToAskFor({ capability, resource }: Need, { project, commonDir }: Situation): string {
  if (capability === 'git-write') return commonDir ?? join(project, '.git');
  return resource === null ? 'THE PATH' : (lineage(resolve(project, expandHome(resource))).find(exists) ?? '/');
}

function once(needs: readonly Need[], situation: Situation): Way[] {
  if (
    !needs.every(
      (need) =>
        (isAboutFiles(need) && need.detail !== 'masked') ||
        need.capability === 'network' ||
        need.capability === 'listen',
    )
  )
    return [];
  const paths = groupBy(needs.filter(isAboutFiles), ({ capability }) => [capability === 'read' ? 'read' : 'write']);
  const modes = [...paths].map(
    ([mode, own]) => `${mode}: ${JSON.stringify(unique(own.map((need) => pathToAskFor(need, situation))))}`,
  );
  const parts = [
    ...(needs.every(isAboutFiles) ? [] : ['network: true']),
    ...(modes.length > 0 ? [`fileSystem: {${modes.join(', ')}}`] : []),
  ];
  return [{ text: `additional_permissions: {${parts.join(', ')}}` }];
}

export async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const { SANDBOX: container, GEMINI_CLI: isInside } = situation.env;
  const sandboxesTools = isInside ? !container : settings.get('security', 'toolSandboxing') === true;
  if (sandboxesTools) {
    return {
      once: (needs) => once(needs, situation),
      forGood: (needs) => grantByKeys(SETTINGS, needs, () => 'under tool sandboxing the settings have no key for it'),
    };
  }
  // The whole of Gemini CLI runs in the sandbox, where no one command can ask for more, and added paths are read-only.
  const permissions: Partial<Record<Capability, Permission>> = {
    network: { key: ['tools', 'sandboxNetworkAccess'], opens: 'the whole network' },
    read: { key: ['tools', 'sandboxAllowedPaths'] },
  };
  return {
    once: () => [],
    forGood: (needs) => grantByKeys(SETTINGS, needs, ({ capability }) => permissions[capability]),
  };
}
