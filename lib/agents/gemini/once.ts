import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { groupBy, unique } from '../../base/lists.js';
import { abbreviateHome, expandHome, isWithin, lineage } from '../../base/paths.js';
import { exists } from '../../gate/look.js';
import type { Escalation } from '../cures.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';

const UNNAMED = 'THE PATH';

const isAboutFiles = ({ capability }: Need): boolean => ['read', 'write', 'git-write'].includes(capability);

/** It mounts what it is given, and so passes over a path that does not exist yet. But the home folder is too much to ask. */
function pathToAskFor({ capability, resource }: Need, { project, commonDir }: Situation): string {
  if (capability === 'git-write') return commonDir ?? join(project, '.git');
  if (resource === null) return UNNAMED;
  const steps = lineage(resolve(project, expandHome(resource))).filter((step) => !isWithin(homedir(), step));
  return steps.find(exists) ?? steps.at(-1) ?? UNNAMED;
}

export function once(needs: readonly Need[], situation: Situation): Escalation[] {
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
  const missing = needs
    .filter(isAboutFiles)
    .map((need) => pathToAskFor(need, situation))
    .find((path) => path !== UNNAMED && !exists(path));
  const first = missing ? `, once the user has created ${JSON.stringify(abbreviateHome(missing))}` : '';
  return [{ text: `additional_permissions: {${parts.join(', ')}}${first}` }];
}
