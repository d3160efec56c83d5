// Runs a command where it is, and notes what it tries. It was asked for, so unlike a wrapper it changes the environment.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { attempt } from '../base/errors.js';
import { packageRoot } from '../base/paths.js';
import { findProgram } from '../gate/programs.js';
import { readPart } from '../gate/read.js';
import type { Ending } from '../process/launch.js';
import { attemptsInNotes, type Attempt } from './notes.js';
import { attemptsInTrace, straceArguments } from './strace.js';

const BYTES_READ = 2 ** 23;
/** Between asking a command to stop and killing it. */
const GRACE_MS = 2000;
const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

export interface Observed extends Ending {
  attempts: Attempt[];
  hasTimedOut: boolean;
  /** Without strace, only Node and Python programs are seen. */
  sawEveryProgram: boolean;
}

function environment(notes: string): NodeJS.ProcessEnv {
  const { NODE_OPTIONS, PYTHONPATH } = process.env;
  const watchers = join(packageRoot, 'hooks/why');
  return {
    ...process.env,
    // The wrappers' own probes would pass for the command's attempts.
    RW_DISABLE: '1',
    RW_WHY: notes,
    NODE_OPTIONS: [`--require ${JSON.stringify(join(watchers, 'node.cjs'))}`, NODE_OPTIONS].filter(Boolean).join(' '),
    PYTHONPATH: [join(watchers, 'python'), PYTHONPATH].filter(Boolean).join(delimiter),
  };
}

/** The words that put a command under strace, or none. The user has not typed these programs, so no project supplies them. */
function findTracer(log: string): string[] {
  const [strace, grep, nothing] = ['strace', 'grep', 'true'].map((name) => findProgram(name));
  if (!strace || !grep || !nothing) return [];
  const trial = spawnSync(strace, [...straceArguments(grep, '/dev/null'), nothing], { stdio: 'ignore', timeout: 5000 });
  return trial.status === 0 ? [strace, ...straceArguments(grep, log), '--'] : [];
}

/** `folder` is an empty one, for the notes. */
export async function observe(command: readonly string[], folder: string, limitMs: number): Promise<Observed> {
  const [notes, trace] = [join(folder, 'notes'), join(folder, 'trace')];
  for (const file of [notes, trace]) writeFileSync(file, '');
  const tracer = findTracer(trace);
  const sawEveryProgram = tracer.length > 0;
  const [program = '', ...args] = [...tracer, ...command];
  // In a process group of its own, so that the time limit ends its children too.
  const child = spawn(program, args, { stdio: 'inherit', env: environment(notes), detached: true });
  const signalAll = (signal: NodeJS.Signals): void => void attempt(() => child.pid && process.kill(-child.pid, signal));
  for (const signal of PASSED_ON) process.on(signal, signalAll);
  let hasTimedOut = false;
  const timers = [
    setTimeout(() => ((hasTimedOut = true), signalAll('SIGTERM')), limitMs),
    setTimeout(signalAll, limitMs + GRACE_MS, 'SIGKILL'),
  ];
  const [code, signal] = (await once(child, 'exit').finally(() => timers.forEach(clearTimeout))) as [
    Ending['code'],
    Ending['signal'],
  ];
  if (hasTimedOut) signalAll('SIGKILL');
  const read = (file: string): string => attempt(() => readPart(file, 0, BYTES_READ).toString()) ?? '';
  const attempts = [...attemptsInNotes(read(notes)), ...attemptsInTrace(read(trace))];
  return { code, signal, attempts, hasTimedOut, sawEveryProgram };
}
