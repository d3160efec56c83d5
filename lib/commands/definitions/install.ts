import { AGENT_NAMES } from '../../agents/index.js';
import type { Define } from './types.js';

export function defineInstall(command: Define): void {
  command('setup', "once a machine: install the wrappers, the prompt hook and your agents' hooks")
    .option('--wrap <tool...>', 'also wrap these programs')
    .action(async (options) => (await import('../setup.js')).setup(options));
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
    .action(async (options) => (await import('../init.js')).init(options));
  command('agents [name...]', `install the hooks of ${AGENT_NAMES.join(', ')}`)
    .option('--user', 'in your own settings, for every repository; without it, in this one, with a rule to commit')
    .option('--undo', 'take them out again')
    .action(async (names, options) => (await import('../agents.js')).agents(names, options));
  command('doctor', 'show what this shell may do, and whether rw is in effect')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../doctor.js')).doctor(options));
  command('config [key] [value]', 'show or change the settings replay, fetch, queuedExitCode and autoPush').action(
    async (key, value) => (await import('../config.js')).config(key, value),
  );
  command('uninstall', 'list unpushed work, then undo setup, init and agents').action(async () =>
    (await import('../uninstall.js')).uninstall(),
  );
}
