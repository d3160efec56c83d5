// What a wrapper starts in a sandbox, once a cache has been granted. It prints lines for the shell to evaluate.

import { swallow } from '../base/debug.js';
import { quoteForShell } from '../base/text.js';
import { writeAll } from '../gate/show.js';
import { moveCaches } from '../tools/caches/move.js';

async function main([program = '', ...args]: string[]): Promise<void> {
  const variables = Object.entries(await moveCaches(program, args)).filter(([name]) => /^\w+$/.test(name));
  writeAll(1, variables.map(([name, value]) => `export ${name}=${quoteForShell(value)}\n`).join(''));
}

main(process.argv.slice(3)).catch(swallow);
