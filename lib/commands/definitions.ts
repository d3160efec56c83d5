import type { Command } from 'commander';
import { AGENT_NAMES } from '../agents/index.js';

/** Adds a command to `rw`. Its action loads the command's file, so that only the one that runs is loaded. */
export type Define = (usage: string, description: string) => Command;

export function defineInstall(command: Define): void {
  command('setup', "once a machine: install the wrappers, the prompt hook and your agents' hooks")
    .option('--wrap <tool...>', 'also wrap these programs')
    .action(async (options) => (await import('./setup.js')).setup(options));
  command('init', 'once a repository: trust it, and install the post-commit hook')
    .option('--all <folder>', 'every repository below this folder')
    .option(
      '--only <ref-glob...>',
      "send just these refs unasked: 'agent/*', '*' for releases, '!NAME' to leave one out",
    )
    .option('--routine', 'go back to the default: any branch but the default one, and no tag')
    .option('--remote <name>', 'the one remote that is trusted for pushes (default: origin)')
    .option('--alternates', "accept the other repositories' objects that this one borrows")
    .option('--husky', 'install the hook through husky')
    .option('--undo', 'withdraw the trust and take the hook out')
    .action(async (options) => (await import('./init.js')).init(options));
  command('agents [name...]', `install the hooks of ${AGENT_NAMES.join(', ')}`)
    .option('--user', 'in your own settings, for every repository; without it, in this one, with a rule to commit')
    .option('--undo', 'take them out again')
    .action(async (names, options) => (await import('./agents.js')).agents(names, options));
  command('doctor', 'show what this shell may do, and whether rw is in effect')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('./doctor.js')).doctor(options));
  command(
    'config [key] [value]',
    'show or change the settings replay, askInAgent, fetch, queuedExitCode and autoPush',
  ).action(async (key, value) => (await import('./config.js')).config(key, value));
  command('uninstall', 'list unpushed work, then undo setup, init and agents').action(async () =>
    (await import('./uninstall.js')).uninstall(),
  );
}

const FLUSH_EXIT_CODES =
  '\nExits 0 when nothing is left, 75 when something still waits or is held, 1 when a replay failed.';

export function defineQueue(command: Define, version: string): void {
  command('status', 'show what is queued, and whether it will replay by itself')
    .option('--all', 'in every known repository')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('./status.js')).status(options));
  command('flush [id...]', 'replay now, and ask about what is held (also: rw-flush)')
    .version(version)
    .option('--all', 'in every known repository')
    .option('--dry-run', 'say what would happen, and contact nothing')
    .addHelpText('after', FLUSH_EXIT_CODES)
    .action(async (ids, options) => (await import('./flush.js')).flush(ids, options));
  command('fetch [remote] [branch...]', "in a sandbox, read rw's copy of a remote; outside, refresh that copy")
    .option('--all', 'every remote')
    .action(async (remote, branches, options) =>
      (await import('./fetch.js')).fetch(remote === undefined ? [] : [remote, ...branches], options),
    );
  command('drop [id...]', 'discard queued entries')
    .option('--all', 'every entry of this repository')
    .action(async (ids, options) => (await import('./drop.js')).drop(ids, options));
  command('log', 'show what was replayed, failed or dropped')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('./log.js')).log(options));
  command('defer <command...>', 'queue a command, to run after a yes behind what is already queued')
    .usage('-- <command...>')
    .passThroughOptions()
    .action(async (argv) => (await import('./defer.js')).defer(argv));
}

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
    .action(async (items, options) => (await import('./grant.js')).grant(items, options));
}

export function defineRun(command: Define): void {
  command('run <command...>', 'run a command with the wrappers on the PATH; what gets queued exits 0')
    .usage('-- <command...>')
    .passThroughOptions()
    .action(async (argv) => (await import('./run.js')).run(argv));
}

export function defineDiagnose(command: Define): void {
  command('explain [file]', 'explain a saved log, or standard input')
    .option('--json', 'print JSON')
    .action(async (file, options) => (await import('./explain.js')).explain(file, options));
  command('why <command...>', 'run a command, and name the hosts, paths and sockets that the sandbox denied it')
    .usage('[--timeout <seconds>] -- <command...>')
    .option('--timeout <seconds>', 'stop the command after this long', '30')
    .passThroughOptions()
    .action(async (argv, options) => (await import('./why.js')).why(argv, options));
}
