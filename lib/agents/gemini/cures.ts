import type { Cures } from '../cures.js';
import { grantByKeys, type Permission } from '../grants.js';
import type { Capability } from '../needs.js';
import type { Situation } from '../types.js';
import { once } from './once.js';
import { readLayers, SETTINGS } from './settings.js';

export async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const { SANDBOX: container, GEMINI_CLI: isInside } = situation.env;
  const sandboxesTools = isInside ? !container : settings.get('security', 'toolSandboxing') === true;
  if (sandboxesTools) {
    return {
      once: (needs) => once(needs, situation),
      forGood: (needs) =>
        grantByKeys(
          SETTINGS,
          needs,
          () => 'under tool sandboxing there is no setting for it, so the agent must ask each time',
        ),
    };
  }
  // The whole of Gemini CLI runs in the sandbox, where no one command can ask for more, and added paths are read-only.
  const permissions: Partial<Record<Capability, Permission>> = {
    network: {
      key: ['tools', 'sandboxNetworkAccess'],
      opens: 'network',
      isOn: settings.get('tools', 'sandboxNetworkAccess') === true,
    },
    read: { key: ['tools', 'sandboxAllowedPaths'], has: settings.list('tools', 'sandboxAllowedPaths') },
  };
  return {
    once: () => [],
    isOff: !container && !situation.env.GEMINI_SANDBOX && !settings.get('tools', 'sandbox'),
    forGood: (needs) => grantByKeys(SETTINGS, needs, ({ capability }) => permissions[capability]),
  };
}
