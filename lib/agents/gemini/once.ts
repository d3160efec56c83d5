import { join, resolve } from 'node:path';
import { groupBy, unique } from '../../base/lists.js';
import { expandHome, lineage } from '../../base/paths.js';
import { exists } from '../../gate/look.js';
import type { Way } from '../cures.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';

const isAboutFiles = ({ capability }: Need): boolean => ['read', 'write', 'git-write'].includes(capability);

/** It mounts what it is given, and so passes over a path that does not exist yet. */
function pathToAskFor({ capability, resource }: Need, { project, commonDir }: Situation): string {
  if (capability === 'git-write') return commonDir ?? join(project, '.git');
  return resource === null ? 'THE PATH' : (lineage(resolve(project, expandHome(resource))).find(exists) ?? '/');
}

export function once(needs: readonly Need[], situation: Situation): Way[] {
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
