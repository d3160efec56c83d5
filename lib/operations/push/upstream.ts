import type { GitConfig } from '../../git/config.js';
import { shortRef } from '../../git/refs.js';
import type { Update } from './entry.js';

/** What `git push -u` writes for one branch. `remote` is a name or a URL. */
export function upstreamSettings(
  config: GitConfig,
  remote: string,
  { source, destination }: Update,
): [key: string, value: string][] {
  const rebases = /^(always|remote)$/.test(config.get('branch.autosetuprebase') ?? '');
  const values = { remote, merge: destination, ...(rebases && { rebase: 'true' }) };
  return Object.entries(values).map(([name, value]) => [`branch.${shortRef(source ?? '')}.${name}`, value]);
}
