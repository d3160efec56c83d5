import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, CommanderError } from 'commander';
import { AGENT_NAMES } from '../agents/index.js';
import { errorCode, errorMessage, EXIT, UserError } from '../base/errors.js';
import { say, writeAll } from '../base/output.js';
import { packageRoot } from '../base/paths.js';

const FLUSH_EXIT_CODES =
  '\nExits 0 when nothing is left, 75 when something still waits or is held, 1 when a replay failed.';

/** Each command is loaded only when it runs. */
function buildProgram(): Command {
  const { version } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')) as { version: string };
  const program = new Command('rw')
    .description(
      "Names the permission that an agent's sandbox denied, and delivers blocked pushes from your next shell.",
    )
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError('Add --help for the usage.')
    .configureOutput({
      writeOut: (text) => writeAll(1, text),
      writeErr: (text) => writeAll(2, text),
      outputError: (text) =>
        say(
          text
            .replace(/^error: /, '')
            .trim()
            .replaceAll('\n', ' '),
        ),
    });
  const command = (usage: string, description: string): Command => program.command(usage).description(description);

  command('setup', 'once a machine: install the wrappers and the prompt hook')
    .option('--wrap <tool...>', 'also wrap these programs')
    .action(async (options) => (await import('./setup.js')).setup(options));
  command('init', 'once a repository: trust it, and install the post-commit hook')
    .option('--only <ref-glob...>', "replay unasked only these refs, such as 'agent/*'")
    .option('--husky', 'install the hook through husky')
    .option('--undo', 'withdraw the trust and take the hook out')
    .action(async (options) => (await import('./init.js')).init(options));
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
  command('drop [id...]', 'discard queued entries')
    .option('--all', 'every entry of this repository')
    .action(async (ids, options) => (await import('./drop.js')).drop(ids, options));
  command('log', 'show what was replayed, failed or dropped')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('./log.js')).log(options));
  command('run <command...>', 'run a command with the wrappers on the PATH; what gets queued exits 0')
    .usage('-- <command...>')
    .passThroughOptions()
    .action(async (argv) => (await import('./run.js')).run(argv));
  command('defer <command...>', 'queue a command, to run after a yes behind what is already queued')
    .usage('-- <command...>')
    .passThroughOptions()
    .action(async (argv) => (await import('./defer.js')).defer(argv));
  command('explain [file]', 'explain a saved log, or standard input')
    .option('--json', 'print JSON')
    .action(async (file, options) => (await import('./explain.js')).explain(file, options));
  command('doctor', 'show what this shell may do, and whether rw is in effect')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('./doctor.js')).doctor(options));
  command('grant', "turn recorded denials into the narrowest change to an agent's settings")
    .option('--agent <name>', AGENT_NAMES.join(', '))
    .option('--hosts-only', 'for Codex: allow the denied hosts, not the whole network')
    .option('--dry-run', 'only show the change')
    .action(async (options) => (await import('./grant.js')).grant(options));
  command('agents [name...]', `install the rule file and the hooks of ${AGENT_NAMES.join(', ')}`)
    .option('--undo', 'take them out again')
    .action(async (names, options) => (await import('./agents.js')).agents(names, options));
  command('config [key] [value]', 'show or change the settings replay, queuedExitCode and autoPush').action(
    async (key, value) => (await import('./config.js')).config(key, value),
  );
  command('uninstall', 'list unpushed work, then undo setup, init and agents').action(async () =>
    (await import('./uninstall.js')).uninstall(),
  );
  return program;
}

function explainError(error: unknown): string {
  const path = (error as NodeJS.ErrnoException).path ?? 'a file';
  if (['EROFS', 'EPERM', 'EACCES'].includes(errorCode(error))) {
    return `access to ${path} is denied. If this is a sandbox, run the command in a shell of your own.`;
  }
  if (errorCode(error) === 'ENOSPC') return 'the disk is full. Free some space and run the command again.';
  return errorMessage(error);
}

export async function main(argv: string[]): Promise<void> {
  try {
    const program = buildProgram();
    // What the shells' completion calls. It is no command, so that it is neither listed nor suggested.
    if (argv[0] === 'complete') await (await import('./complete.js')).complete(program, argv.slice(2));
    else await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
      return;
    }
    say(explainError(error));
    process.exitCode = error instanceof UserError ? error.exitCode : EXIT.failed;
  }
}
