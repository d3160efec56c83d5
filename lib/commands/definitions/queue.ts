import type { Define } from './types.js';

const FLUSH_EXIT_CODES =
  '\nExits 0 when nothing is left, 75 when something still waits or is held, 1 when a replay failed.';

export function defineQueue(command: Define, version: string): void {
  command('status', 'show what is queued, and whether it will replay by itself')
    .option('--all', 'in every known repository')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../status.js')).status(options));
  command('flush [id...]', 'replay now, and ask about what is held (also: rw-flush)')
    .version(version)
    .option('--all', 'in every known repository')
    .option('--dry-run', 'say what would happen, and contact nothing')
    .addHelpText('after', FLUSH_EXIT_CODES)
    .action(async (ids, options) => (await import('../flush.js')).flush(ids, options));
  command('fetch [remote] [branch...]', "in a sandbox, read rw's copy of a remote; outside, refresh that copy")
    .option('--all', 'every remote')
    .action(async (remote, branches, options) =>
      (await import('../fetch.js')).fetch(remote === undefined ? [] : [remote, ...branches], options),
    );
  command('drop [id...]', 'discard queued entries')
    .option('--all', 'every entry of this repository')
    .action(async (ids, options) => (await import('../drop.js')).drop(ids, options));
  command('log', 'show what was replayed, failed or dropped')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../log.js')).log(options));
  command('defer <command...>', 'queue a command, to run after a yes behind what is already queued')
    .usage('-- <command...>')
    .passThroughOptions()
    .action(async (argv) => (await import('../defer.js')).defer(argv));
}
