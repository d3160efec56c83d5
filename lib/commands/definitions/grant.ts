import { AGENT_NAMES } from '../../agents/index.js';
import type { Define } from './types.js';

export function defineGrant(command: Define): void {
  command('grant', "turn recorded denials into the narrowest change to an agent's settings")
    .option('--agent <name>', AGENT_NAMES.join(', '))
    .option('--hosts-only', 'for Codex: allow the denied hosts, not the whole network')
    .option('--dry-run', 'only show the change')
    .action(async (options) => (await import('../grant.js')).grant(options));
}
