// Where a wrapper enters. Installed wrappers outlive an upgrade, so what they pass here is a stored format.

import { closeSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { attempt } from '../base/errors.js';
import { exitAs } from '../process/launch.js';
import { keepIgnoring } from '../process/watch.js';
import { asChild, handle } from './handle.js';

interface Facts {
  tool: string;
  program: string;
  isPush: boolean;
  maybeSandboxed: boolean;
  ignoredSignals: string[];
  extraFds: number[];
  args: string[];
}

async function start({ ignoredSignals, ...facts }: Facts): Promise<never> {
  const { RW_NODE_OPTIONS: nodeOptions, ...inherited } = process.env;
  const call = { ...facts, env: nodeOptions === undefined ? inherited : { ...inherited, NODE_OPTIONS: nodeOptions } };
  keepIgnoring(ignoredSignals as NodeJS.Signals[]);
  return exitAs(await handle(call, asChild(call)));
}

/** The first wrappers give their facts as one string of words, such as "push SIGHUP sandbox 7". */
export function main([tool = '', program = '', facts = '', ...args]: string[]): Promise<never> {
  const words = facts.split(' ');
  // They may leave a spare pipe open, which is not the caller's.
  if (words.includes('pipe')) attempt(() => closeSync(9));
  return start({
    tool,
    program,
    args,
    isPush: words.includes('push'),
    maybeSandboxed: words.includes('sandbox'),
    ignoredSignals: words.filter((word) => word.startsWith('SIG')),
    extraFds: words.map(Number).filter(Boolean),
  });
}

export function wrap(argv: string[]): Promise<never> {
  const text = { type: 'string', default: '' } as const;
  const options = { tool: text, program: text, kind: text, place: text, ignored: text, fds: text };
  const { values, positionals } = parseArgs({ args: argv, options, allowPositionals: true });
  return start({
    tool: values.tool,
    program: values.program,
    args: positionals,
    isPush: values.kind === 'push',
    maybeSandboxed: values.place === 'sandbox',
    ignoredSignals: values.ignored.split(' ').filter(Boolean),
    extraFds: values.fds.split(' ').map(Number).filter(Boolean),
  });
}
