import type { Cures } from '../cures.js';
import type { Situation } from '../types.js';
import { grantForCodex } from './grant.js';
import { findTranscript, readSession } from './session.js';
import { readCodexConfig } from './settings.js';

export const ESCALATION = 'sandbox_permissions: "require_escalated" and a justification';

export async function cures(situation: Situation): Promise<Cures> {
  const config = await readCodexConfig(situation);
  const session = readSession(findTranscript(situation.env));
  const canAsk = session.canAsk ?? config.layers.get('approval_policy') !== 'never';
  return {
    once: () => (canAsk ? [{ text: ESCALATION, liftsEverything: true }] : []),
    forGood: (needs, choices) => grantForCodex(config, situation, needs, choices?.hostsOnly ?? false),
    denyList: Object.entries(
      config.layers.get('permissions', config.profile ?? '', 'network', 'domains') ?? {},
    ).flatMap(([host, access]) => (access === 'deny' ? host : [])),
    foreseen: config.mode === 'danger-full-access' ? [] : [{ capability: 'git-write', resource: null }],
  };
}
