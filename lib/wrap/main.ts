// Where the wrappers of the first two releases enter: a global upgrade leaves them in place. What they pass here is a
// stored format. Both are led on to `hooks/runner.sh`, and the next rw outside a sandbox replaces them.

import { closeSync, constants, openSync, readSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import { swallow } from '../base/debug.js';
import { attempt, failureOf } from '../base/errors.js';
import { packageRoot } from '../base/paths.js';
import { startOwnScript } from '../gate/run.js';
import { writeAll } from '../gate/show.js';
import { parseInvocation } from '../git/invocation.js';
import type { Call } from '../operations/types.js';
import { findSupervisingShell } from '../probe/shell.js';
import { keepIgnoring, runChild } from '../process/child.js';
import { exitAs } from '../process/launch.js';
import { answer, runnerCommand, thisRunner, wordsFor } from '../process/runner.js';
import { afterTool } from './handle.js';
import { answerEnding, parseStep, type Facts } from './steps.js';

/** These wrappers renamed some of Node's variables, to keep them away from this Node. */
function restoreNodeVariables(): void {
  for (const name of Object.keys(process.env).filter((one) => one.startsWith('RW_NODE_'))) {
    process.env[name.slice('RW_'.length)] = process.env[name];
    delete process.env[name];
  }
}

const globalsOf = (args: readonly string[]): string => String(parseInvocation(args).globals.length);
const refresh = (): Promise<void> => startOwnScript(join(packageRoot, 'dist/commands/runner.js'), ['refresh']);

/** The first release starts Node in the tool's place, and gives its facts as words: "push SIGHUP sandbox 7". */
export async function main([tool = '', real = '', facts = '', ...args]: string[]): Promise<never> {
  const [kind = '', ...words] = facts.split(' ');
  const place = words.includes('sandbox') ? 'sandbox' : 'outside';
  const ignore = words.flatMap((word) => /^SIG(.*)/.exec(word)?.[1] ?? []).join(' ');
  // It may leave a spare pipe open, which is not the caller's.
  if (words.includes('pipe')) attempt(() => closeSync(9));
  keepIgnoring(ignore);
  restoreNodeVariables();
  const shell = findSupervisingShell();
  const start = shell ? runnerCommand(shell, { tool, real, kind, place, ignore, globals: globalsOf(args) }) : [real];
  const stdio = [...Array(10).keys()].map((fd) => (fd < 3 || words.includes(String(fd)) ? fd : 'ignore'));
  const ending = await runChild([...start, ...args], { env: process.env, stdio });
  if (place === 'outside') await refresh();
  return exitAs(ending);
}

/** The second release's supervisor waits for a go-ahead. This answer makes it exec the runner in the tool's place. */
function leadToRunner({ tool, program, args }: Call, { kind, place, ignored }: Facts): void {
  const { shell } = thisRunner;
  if (!shell) return;
  const [, ...insert] = runnerCommand(shell, { tool, real: program, kind, place, ignored, globals: globalsOf(args) });
  answer(wordsFor({ edits: [{ at: 0, insert }], env: { rw_real: shell } }));
}

/** In a sandbox it has started a push already, with git's stderr on `output`. Descriptor 7 tells how that ended. */
async function followPush(call: Call, output: number): Promise<void> {
  const copy: Buffer[] = [];
  const pass = (chunk: Buffer): void => (writeAll(2, chunk), void copy.push(chunk));
  const socket = new Socket({ fd: output, writable: false }).on('data', pass);
  const shell = new Socket({ fd: 7, writable: false }).on('end', () => process.exit());
  let heard = '';
  shell.on('data', (chunk) => (heard += chunk));
  while (!/^\w+\n/m.test(heard)) await once(shell, 'data');
  const buffer = Buffer.alloc(2 ** 20);
  if (!socket.destroyed) failureOf(() => pass(buffer.subarray(0, readSync(output, buffer))));
  const code = /^\d+$/m.exec(heard)?.[0];
  if (code) answerEnding(await afterTool(call, { code: Number(code), signal: null, wasRead: true }, copy));
}

async function serveSupervisor(argv: string[]): Promise<void> {
  restoreNodeVariables();
  const { facts, call } = parseStep(argv);
  thisRunner.shell = findSupervisingShell() ?? '';
  if (facts.ended) {
    answerEnding(await afterTool(call, { code: Number(facts.ended), signal: null, wasRead: false }, []));
  } else {
    const output = openSync(`${facts.fifos}.err`, constants.O_RDONLY | constants.O_NONBLOCK);
    for (const name of ['answer', 'ended', 'out', 'err']) unlinkSync(`${facts.fifos}.${name}`);
    if (facts.started) return followPush(call, output);
    if (facts.place === 'outside') await refresh();
    leadToRunner(call, facts);
  }
}

export function beside(argv: string[]): void {
  void serveSupervisor(argv)
    .catch(swallow)
    .finally(() => process.exit());
}
