import type { Way } from '../cures.js';
import { isLoopback, listsHost } from '../../grant/access/match.js';
import type { Need } from '../needs.js';
import type { Layers } from '../../settings/layers.js';

/** `canBeAllowed` says whether putting a host on the allowlist would lift its denial. */
export function once(
  needs: readonly Need[],
  settings: Layers,
  denyList: readonly string[],
  canBeAllowed: (need: Need) => boolean,
): Way[] {
  const isHost = (need: Need): boolean =>
    need.capability === 'network' && canBeAllowed(need) && !isLoopback(need.resource);
  const hosts = JSON.stringify(needs.map(({ resource }) => resource ?? 'THE HOST'));
  // It asks the user about each such host, so they may just have said no. Lifting the sandbox would go round that.
  if (needs.every((need) => isHost(need) && need.detail !== 'ignores-proxy'))
    return [{ text: `allowed_domains: ${hosts} if you are in auto mode` }];
  const isRuledOut = needs.some(
    ({ capability, resource }) => capability === 'network' && listsHost(denyList, resource ?? ''),
  );
  if (isRuledOut || settings.get('sandbox', 'allowUnsandboxedCommands') === false) return [];
  return [{ text: 'dangerouslyDisableSandbox: true', liftsEverything: true }];
}
