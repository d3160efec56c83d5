// Where a wrapper enters. Installed wrappers outlive an upgrade, so what they pass here is a stored format.

import { closeSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { swallow } from '../base/debug.js';
import { attempt } from '../base/errors.js';
import { exitAs } from '../process/launch.js';
import { asChild } from '../process/runner.js';
import { afterwards, connectToSupervisor } from '../process/supervisor.js';
import { keepIgnoring } from '../process/watch.js';
import { handle } from './handle.js';

/** The tool's own environment: the wrapper has renamed some of Node's variables, to keep them away from this Node. */
function toolEnv(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).map(([name, value]) => [name.replace(/^RW_(?=NODE_)/, ''), value]),
  );
}

/** The first release's wrappers have Node run the tool, and give their facts as words: "push SIGHUP sandbox 7". */
export async function main([tool = '', program = '', facts = '', ...args]: string[]): Promise<never> {
  const words = facts.split(' ');
  // They may leave a spare pipe open, which is not the caller's.
  if (words.includes('pipe')) attempt(() => closeSync(9));
  keepIgnoring(words.filter((word): word is NodeJS.Signals => word.startsWith('SIG')));
  const call = {
    tool,
    program,
    args,
    env: toolEnv(),
    extraFds: words.map(Number).filter(Boolean),
    isPush: words.includes('push'),
    maybeSandboxed: words.includes('sandbox'),
  };
  return exitAs(await handle(call, asChild(call)));
}

/** Runs beside the tool, or after it, for `hooks/supervise.sh`. */
export function beside(argv: string[]): void {
  const text = { type: 'string', default: '' } as const;
  const options = {
    tool: text,
    program: text,
    kind: text,
    place: text,
    ignored: text,
    fifos: text,
    tapped: text,
    started: text,
    ended: text,
    since: text,
  };
  const { values, positionals: args } = parseArgs({ args: argv, options, allowPositionals: true });
  const { tool, program, kind, place, ignored } = values;
  keepIgnoring(ignored.split(' ').flatMap((name) => (name ? (`SIG${name}` as NodeJS.Signals) : [])));
  const call = {
    tool,
    program,
    args,
    env: toolEnv(),
    isPush: kind === 'push',
    maybeSandboxed: place === 'sandbox',
    startedAt: Number(values.since.replace(',', '.')) * 1000,
  };
  const supervisor = values.ended
    ? afterwards(Number(values.ended))
    : connectToSupervisor(values.fifos, values.tapped, values.started !== '');
  handle(call, supervisor)
    .then(supervisor.end)
    .catch(swallow)
    .finally(() => process.exit());
}
