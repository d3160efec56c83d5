import { AGENT_NAMES } from '../../agents/index.js';
import type { Define } from './types.js';

export function defineGrant(command: Define): void {
  command('grant [item...]', "give the agents' sandboxes what the project needs, and these hosts and folders")
    .option('--agent <name>', AGENT_NAMES.join(', '))
    .option('--git', 'for Codex: let it write .git, from where code can reach your own git')
    .option('--whole-network', 'for an agent with no list of hosts: open them all, to pushes too')
    .option('--hosts-only', 'for Codex: allow single hosts, by an experimental proxy that can fall open')
    .option('--shared-caches', 'let them write the caches whose code you run in other projects')
    .option('--read <folder...>', 'let them read these folders')
    .option('--every-project', "where an agent ignores a project's settings, write to your own")
    .option('--dry-run', 'only show the change')
    .option('--choose', 'start by going through the items, those that were left out too')
    .option('--list', 'show what rw has granted, where and why')
    .option('--json', 'with --list: as JSON')
    .option('--undo', 'take it all back, or only these hosts and folders')
    .option('--all', 'with --list or --undo: in every repository')
    .action(async (items, options) => (await import('../grant.js')).grant(items, options));
}
