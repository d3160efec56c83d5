import { join } from 'node:path';
import { allowedByKeys, byKeys, changeByKey } from '../../access/keys.js';
import type { Cures, Policy } from '../cures.js';
import type { Situation } from '../types.js';
import { once } from './once.js';
import { readLayers, SETTINGS } from './settings.js';

const KEYS = { network: ['tools', 'sandboxNetworkAccess'], read: ['tools', 'sandboxAllowedPaths'] };

const TOOL_SANDBOXING: Policy = {
  allowed: [],
  opens: () => 'under tool sandboxing there is no setting for it, so the agent must ask each time',
  changesFor: () => [],
  isOffline: true,
};

export async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const { fault } = settings;
  const { SANDBOX: container, GEMINI_CLI: isInside } = situation.env;
  const sandboxesTools = isInside ? !container : settings.get('security', 'toolSandboxing') === true;
  if (sandboxesTools) return { once: (needs) => once(needs, situation), forGood: () => TOOL_SANDBOXING, fault };
  // The whole of Gemini CLI runs in the sandbox, where no one command can ask for more, and added paths are read-only.
  return {
    once: () => [],
    fault,
    isOff: !container && !situation.env.GEMINI_SANDBOX && !settings.get('tools', 'sandbox'),
    forGood: () => ({
      allowed: allowedByKeys(settings, KEYS),
      opens: (narrowest, { capability }) => (capability === 'network' ? { kind: 'network' } : byKeys(KEYS, narrowest)),
      changesFor: (accesses) => accesses.map((access) => changeByKey(join(situation.project, SETTINGS), KEYS, access)),
      isOffline: settings.get(...KEYS.network) !== true,
    }),
  };
}
