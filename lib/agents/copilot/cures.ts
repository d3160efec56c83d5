import { grantByKeys, isLoopback } from '../grants.js';
import type { Cures } from '../cures.js';
import type { Need } from '../needs.js';

const isHost = ({ capability, resource }: Need): boolean => capability === 'network' && !isLoopback(resource);

export const cures = async (): Promise<Cures> => ({
  once: (needs) => [
    needs.every(isHost)
      ? { text: 'requestAllowNetwork: true' }
      : { text: 'requestUnsandboxedExecution: true', liftsEverything: true },
  ],
  // Where those settings live depends on the profile and the build of VS Code, so the user makes the change.
  forGood: (needs) => ({
    ...grantByKeys("VS Code's settings", needs, (need) =>
      isHost(need) ? { key: ['chat.agent.sandbox.network.allowedDomains'] } : undefined,
    ),
    changes: [],
  }),
});
