import { AGENT_NAMES } from '../../agents/index.js';
import type { Define } from './types.js';

export function defineGrant(command: Define): void {
  command('grant [item...]', "give the agents' sandboxes what the project needs, after one yes")
    .option('--agent <name>', AGENT_NAMES.join(', '))
    .option('--hosts-only', 'for Codex: allow single hosts, not the whole network')
    .option('--dry-run', 'only show the change')
    .option('--choose', 'start by going through the items, those that were left out too')
    .option('--list', 'show what rw has granted, where and why')
    .option('--json', 'with --list: as JSON')
    .option('--undo', 'take it all back, or only these hosts and folders')
    .option('--all', 'with --list or --undo: in every repository')
    .action(async (items, options) => (await import('../grant.js')).grant(items, options));
}
