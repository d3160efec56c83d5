import type { Define } from './types.js';

export function defineDiagnose(command: Define): void {
  command('explain [file]', 'explain a saved log, or standard input')
    .option('--json', 'print JSON')
    .action(async (file, options) => (await import('../explain.js')).explain(file, options));
  command('why <command...>', 'run a command, and name the hosts, paths and sockets that the sandbox denied it')
    .usage('[--timeout <seconds>] -- <command...>')
    .option('--timeout <seconds>', 'stop the command after this long', '30')
    .passThroughOptions()
    .action(async (argv, options) => (await import('../why.js')).why(argv, options));
}
