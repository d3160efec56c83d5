// The steps that `hooks/runner.sh` asks of Node, each in a process of its own.

import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { failureOf } from '../base/errors.js';
import type { Finding } from '../diagnose/types.js';
import { hasResolver } from '../gate/network/dns.js';
import type { Call } from '../operations/types.js';
import { detectSandbox } from '../probe/sandbox.js';
import { keepIgnoring } from '../process/child.js';
import type { Ending } from '../process/launch.js';
import { answer, readCopy, thisRunner, wordsFor } from '../process/runner.js';
import { findKnownTool } from '../tools/index.js';
import { afterTool, beforeTool } from './handle.js';

const STATUS_FD = 7;
const NAMES = ['runner', 'shell', 'tool', 'program', 'kind', 'place', 'ignored', 'since', 'read', 'status'] as const;

/** What the runner says of a command. */
export type Facts = Record<(typeof NAMES)[number], string>;

export function parseStep(argv: string[]): { facts: Facts; call: Call } {
  const options = Object.fromEntries(NAMES.map((name) => [name, { type: 'string', default: '' } as const]));
  const { values, positionals: args } = parseArgs({ args: argv, options, allowPositionals: true });
  const facts = values as Facts;
  const { tool, program, kind, place, since, shell, ignored } = facts;
  keepIgnoring(ignored);
  Object.assign(thisRunner, { shell, ignored });
  const call = {
    tool,
    program,
    args,
    env: process.env,
    isPush: kind === 'push',
    maybeSandboxed: place === 'sandbox',
    startedAt: Number(since.replace(',', '.')) * 1000,
  };
  return { facts, call };
}

/** Exits when the runner is killed, so that an abandoned command queues nothing. */
export function endWithRunner({ runner }: Facts): void {
  setInterval(() => failureOf(() => process.kill(Number(runner), 0)) === 'ESRCH' && process.exit(), 100).unref();
}

export const answerEnding = ({ code }: Ending): void => answer(code === null ? [] : [`exit=${code}`]);

export async function look(call: Call): Promise<void> {
  const needsNetwork = findKnownTool(call.tool)?.needsNetwork?.(call);
  if ((await detectSandbox()) !== null || (needsNetwork && !(await hasResolver()))) answer(['sandbox']);
}

export async function before(call: Call, facts: Facts): Promise<void> {
  const plan = await beforeTool(call);
  if ('code' in plan) return answerEnding(plan);
  const isPointless = facts.read === '' && !plan.mattersUnread;
  answer([...wordsFor(plan.additions), ...(isPointless ? ['unwatched'] : [])]);
  if (plan.cutOff.length === 0) return;
  answer(['stays']);
  await standBy(call, facts, plan.cutOff);
}

/** The copy of the output is on standard input. */
export async function after(call: Call, { status, read }: Facts, cutOff: Finding[] = []): Promise<void> {
  const ending = { code: Number(status), signal: null, wasRead: read.includes('2') };
  answerEnding(await afterTool(call, ending, readCopy(0), cutOff));
}

/** Loads what a failure will need, and waits for the status. There is none if the runner has been killed. */
export async function standBy(call: Call, facts: Facts, cutOff?: Finding[]): Promise<void> {
  if (!call.isPush) await import('./advise.js');
  const status = readFileSync(STATUS_FD, 'utf8').trim();
  if (status) await after(call, { ...facts, status }, cutOff);
}
