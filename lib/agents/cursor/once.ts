import type { Way } from '../cures.js';
import type { Need } from '../needs.js';

/** An open network also lets a command listen. */
const isAboutNetwork = ({ capability }: Need): boolean => capability === 'network' || capability === 'listen';

export function once(needs: readonly Need[]): Way[] {
  if (needs.every(isAboutNetwork))
    return [{ text: "required_permissions: ['full_network'] ('network' in builds of 2025)" }];
  const older = needs.every(({ capability }) => capability === 'git-write') ? " ('git_write' in builds of 2025)" : '';
  return [{ text: `required_permissions: ['all']${older}`, liftsEverything: true }];
}
