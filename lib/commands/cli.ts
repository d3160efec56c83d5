import { Command, CommanderError } from 'commander';
import { restoreVariables } from '../base/aside.js';
import { errorCode, errorMessage, EXIT, UserError } from '../base/errors.js';
import { say, writeAll } from '../gate/show.js';
import { packageVersion } from '../user/version.js';
import { defineDiagnose, defineGrant, defineInstall, defineQueue, defineRun, type Define } from './definitions.js';

export function buildProgram(): Command {
  const version = packageVersion();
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
  const command: Define = (usage, description) => program.command(usage).description(description);

  for (const define of [defineInstall, defineQueue, defineGrant, defineRun, defineDiagnose]) define(command, version);
  // `rw run` only starts what its caller could have started.
  return program.hook('preAction', async (_, action) => {
    if (action.name() !== 'run') await (await import('../git/exposure.js')).learnWhatIsExposed();
  });
}

function explainError(error: unknown): string {
  const path = (error as NodeJS.ErrnoException).path ?? 'a file';
  if (['EROFS', 'EPERM', 'EACCES'].includes(errorCode(error))) {
    return `access to ${path} is denied. If this is a sandbox, run the command in a shell of your own.`;
  }
  return errorMessage(error);
}

export async function main(argv: string[]): Promise<void> {
  restoreVariables();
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
