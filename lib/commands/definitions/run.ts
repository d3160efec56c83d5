import type { Define } from './types.js';

export function defineRun(command: Define): void {
  command('run <command...>', 'run a command with the wrappers on the PATH; what gets queued exits 0')
    .usage('-- <command...>')
    .passThroughOptions()
    .action(async (argv) => (await import('../run.js')).run(argv));
}
