import type { Define } from './types.js';

export function defineDiagnose(command: Define): void {
  command('explain [file]', 'explain a saved log, or standard input')
    .option('--json', 'print JSON')
    .action(async (file, options) => (await import('../explain.js')).explain(file, options));
}
