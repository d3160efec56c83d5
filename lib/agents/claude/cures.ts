import { listsHost } from '../../grant/access/match.js';
import type { Cures } from '../cures.js';
import type { Need } from '../needs.js';
import type { Situation } from '../types.js';
import { isAttended } from './attendance.js';
import { bareSandbox } from './bare-sandbox.js';
import { exclusionsIn } from './exclusions.js';
import { SANDBOX_KEYS } from './keys.js';
import { once } from './once.js';
import { deniedHosts, policyOf } from './policy.js';
import { asksAboutNoHost, hostsOfRules, readClaudeSettings } from './settings.js';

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
