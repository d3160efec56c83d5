import { isLoopback, listsHost } from '../../access/match.js';
import type { Layers } from '../../settings/layers.js';
import type { Cures, Escalation } from '../cures.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';
import { isAttended } from './attendance.js';
import { bareSandbox } from './bare-sandbox.js';
import { exclusionsIn } from './exclusions.js';
import { SANDBOX_KEYS } from './keys.js';
import { deniedHosts, policyOf } from './policy.js';
import { asksAboutNoHost, hostsOfRules, readClaudeSettings } from './settings.js';

/** `canBeAllowed` says whether putting a host on the allowlist would lift its denial. */
function once(
  needs: readonly Need[],
  settings: Layers,
  denyList: readonly string[],
  canBeAllowed: (need: Need) => boolean,
): Escalation[] {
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

const NETWORK_KEYS = [...SANDBOX_KEYS.read, ...SANDBOX_KEYS.refusesNoHost].flatMap(
  (key) => /^network\.(.*)/.exec(key)?.[1] ?? [],
);

export async function cures(situation: Situation): Promise<Cures> {
  const settings = await readClaudeSettings(situation);
  const { all } = settings;
  const denied = deniedHosts(all);
  const allowed = policyOf(settings, situation, {}).allowed.flatMap(({ kind, value = '' }) =>
    kind === 'host' ? value : [],
  );
  const canBeAllowed = ({ resource, detail }: Need): boolean =>
    !(situation.platform === 'darwin' && detail === 'ssh') && !listsHost([...denied, ...allowed], resource ?? '');
  return {
    once: (needs) => once(needs, all, denied, canBeAllowed),
    forGood: (choices) => policyOf(settings, situation, choices),
    fault: all.fault,
    isOff: (all.get('sandbox', 'enabled') ?? all.get('sandbox', 'network', 'covers') === 'everything') !== true,
    denyList: denied,
    exclusions: exclusionsIn(settings),
    bareSandbox: (folder) => bareSandbox(settings, folder),
    wouldAskAbout: (host) =>
      !listsHost(denied, host) &&
      (listsHost(hostsOfRules(all, 'ask'), host) || (!asksAboutNoHost(settings) && !listsHost(allowed, host))),
    isAttended: () => isAttended(situation.env),
    unknownNetworkKey: all.unknownKey(['sandbox', 'network'], NETWORK_KEYS),
  };
}
