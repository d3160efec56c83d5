import type { Way } from '../cures.js';
import { isLoopback } from '../grants.js';
import type { Need } from '../needs.js';
import type { Layers } from '../read-settings.js';

/** `canBeAllowed` says whether putting a host on the allowlist would lift its denial. */
export function once(needs: readonly Need[], settings: Layers, canBeAllowed: (need: Need) => boolean): Way[] {
  const isHost = (need: Need): boolean =>
    need.capability === 'network' && need.resource !== null && canBeAllowed(need) && !isLoopback(need.resource);
  const hosts = JSON.stringify(needs.map(({ resource }) => resource));
  return [
    ...(needs.every(isHost) ? [{ text: `allowed_domains: ${hosts} if you are in auto mode` }] : []),
    ...(settings.get('sandbox', 'allowUnsandboxedCommands') === false
      ? []
      : [{ text: 'dangerouslyDisableSandbox: true', liftsEverything: true }]),
  ];
}
