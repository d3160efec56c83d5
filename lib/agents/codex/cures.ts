import { exists } from '../../gate/look.js';
import type { Cures, Escalation } from '../cures.js';
import type { Situation } from '../types.js';
import { policyOf } from './policy.js';
import { exclusionsIn } from './rules.js';
import { findTranscript, readSession } from './session.js';
import { codexHome, hostsWith, readCodexConfig, type CodexConfig } from './settings.js';
import { bareSandbox } from './trial.js';

export const ESCALATION = 'sandbox_permissions: "require_escalated" and a justification';

function once({ layers }: CodexConfig, { env }: Situation): Escalation[] {
  const transcript = findTranscript(env);
  // A thread with no transcript is `codex exec --ephemeral`, which has nobody to ask.
  const isEphemeral = Boolean(env.CODEX_THREAD_ID) && transcript === undefined && exists(codexHome(env));
  const canAsk = readSession(transcript).canAsk ?? layers.get('approval_policy') !== 'never';
  return canAsk && !isEphemeral ? [{ text: ESCALATION, liftsEverything: true }] : [];
}

/** The keys of a profile's `network` that rw reads, or knows to refuse no host. */
const NETWORK_KEYS = [
  'enabled',
  'domains',
  'unix_sockets',
  'allow_local_binding',
  'allow_upstream_proxy',
  'enable_socks5',
];

export async function cures(situation: Situation): Promise<Cures> {
  const config = await readCodexConfig(situation);
  const onceTrusted = config.isTrusted || !situation.commonDir ? config : await readCodexConfig(situation, true);
  return {
    once: () => once(config, situation),
    forGood: (choices) => policyOf(choices.everyProject ? config : onceTrusted, situation, choices),
    fault: onceTrusted.layers.fault ?? config.required.fault,
    exclusions: exclusionsIn(config, situation),
    bareSandbox: () => bareSandbox(config, situation),
    denyList: hostsWith(config, 'deny'),
    onlyHosts: situation.env.CODEX_NETWORK_PROXY_ACTIVE ? hostsWith(config, 'allow') : undefined,
    unknownNetworkKey: config.layers.unknownKey(['permissions', config.profile ?? '', 'network'], NETWORK_KEYS),
    isOff: config.mode === 'danger-full-access',
  };
}
