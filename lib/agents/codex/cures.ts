import { join } from 'node:path';
import type { Cures, Repair } from '../cures.js';
import type { Situation } from '../types.js';
import { findRepair } from './git-rules.js';
import { grantForCodex } from './grant.js';
import { once } from './once.js';
import { hostsWith, readCodexConfig, type CodexConfig } from './settings.js';
import { trialOf } from './trial.js';

export { ESCALATION } from './once.js';

/** The keys of a profile's `network` that rw reads, or knows to refuse no host. */
const NETWORK_KEYS = [
  'enabled',
  'domains',
  'unix_sockets',
  'allow_local_binding',
  'allow_upstream_proxy',
  'enable_socks5',
];

function repairsOf({ layers, user, userFile, own, file, isForProject }: CodexConfig, { project }: Situation): Repair[] {
  const inProject = isForProject ? findRepair(join(project, file), own, layers, false) : undefined;
  return [inProject, findRepair(userFile, user, user, true)].flatMap((repair) => repair ?? []);
}

export async function cures(situation: Situation, isAhead = false): Promise<Cures> {
  const config = await readCodexConfig(situation, isAhead);
  const isOff = config.mode === 'danger-full-access';
  return {
    once: () => once(config, situation),
    forGood: (needs, choices) => grantForCodex(config, situation, needs, choices?.hostsOnly ?? false),
    denyList: hostsWith(config, 'deny'),
    unknownNetworkKey: config.layers.unknownKey(['permissions', config.profile ?? '', 'network'], NETWORK_KEYS),
    isOff,
    foreseen:
      isOff || !situation.commonDir
        ? []
        : [{ need: { capability: 'git-write', resource: null }, why: 'to commit and tag' }],
    repairs: repairsOf(config, situation),
    trial: () => trialOf(config),
    awaitsTrust: config.isForProject && !config.isTrusted,
    onceTrusted: () => cures(situation, true),
  };
}
