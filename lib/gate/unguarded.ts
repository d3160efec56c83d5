// Starting a program with no check at all. Beside the gate's own `run.ts`, only code that runs as a part of the user's or
// the agent's own command, in its sandbox, may import this.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { debug, swallow } from '../base/debug.js';
import { attempt, errorMessage } from '../base/errors.js';

export interface ExecOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Variables that rw itself composes for git: which repository to read, and settings that were checked. */
  gitVariables?: NodeJS.ProcessEnv;
  input?: string;
  /** With `latin1`, each byte of standard output is one character. */
  encoding?: 'latin1';
  timeoutMs?: number;
  /** It is stopped once it has printed nothing for this long. */
  silenceMs?: number;
  /** For a server: its input stays open until its output matches this, and it is then stopped. */
  until?: RegExp;
  /** In a session of its own the command has no terminal to ask on, and outlives a kill of rw. */
  detached?: boolean;
  /** Node's pipes lose a Node child's output in Codex, so such a child writes to a file. */
  stdoutFd?: number;
}

export interface ExecResult {
  ok: boolean;
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

async function collect([program = '', ...args]: readonly string[], options: ExecOptions): Promise<ExecResult> {
  const { cwd, env = process.env, gitVariables, input, timeoutMs, silenceMs, detached, stdoutFd } = options;
  const child = spawn(program, args, {
    cwd,
    env: { ...env, ...gitVariables },
    detached,
    stdio: [input ? 'pipe' : 'ignore', stdoutFd ?? 'pipe', 'pipe'],
  });
  let hasTimedOut = false;
  const stop = (): void => {
    hasTimedOut = true;
    attempt(() => (detached && child.pid ? process.kill(-child.pid) : child.kill()));
    // A helper that it started may keep the pipes open.
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  const [timer, silence] = [timeoutMs, silenceMs].map((ms) => (ms ? setTimeout(stop, ms) : undefined));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding((name === 'stdout' && options.encoding) || 'utf8').on('data', (text: string) => {
      output[name] += text;
      silence?.refresh();
      if (options.until?.test(output.stdout)) child.kill();
    });
  }
  child.stdin?.on('error', swallow).write(input ?? '');
  if (!options.until) child.stdin?.end();
  const ended = once(child, 'close').finally(() => [timer, silence].forEach(clearTimeout));
  const [exitCode] = (await ended) as [number | null];
  return {
    ok: exitCode === 0,
    exitCode,
    stdout: output.stdout,
    stderr: hasTimedOut ? 'Operation timed out' : output.stderr,
  };
}

/** Runs a program and collects its output. One that cannot start is a failure like any other. */
export async function exec(argv: readonly string[], options: ExecOptions = {}): Promise<ExecResult> {
  const result = await collect(argv, options).catch((error: unknown) => ({
    ok: false,
    exitCode: 127,
    stdout: '',
    stderr: errorMessage(error),
  }));
  if (!result.ok)
    debug(`${basename(argv[0] ?? '')} ${result.exitCode === null ? 'was stopped' : `exited with ${result.exitCode}`}`);
  return result;
}

export interface ForegroundOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
}

export type ProgramFailure =
  | { code: 'exited'; status: number }
  | { code: 'signalled'; signal: string }
  | { code: 'not-started'; words: string }
  | { code: 'cut-off' };

/** Runs a program on the user's terminal. Resolves to what went wrong, or to null. */
export function execInForeground(argv: readonly string[], options: ForegroundOptions): Promise<ProgramFailure | null> {
  const [program = '', ...args] = argv;
  const { cwd, env, input } = options;
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env, stdio: [input === undefined ? 'inherit' : 'pipe', 1, 2] });
    child.stdin?.on('error', swallow).end(input);
    child.on('error', (error) => resolve({ code: 'not-started', words: error.message }));
    child.on('exit', (status, signal) => {
      resolve(
        status === null ? { code: 'signalled', signal: String(signal) } : status ? { code: 'exited', status } : null,
      );
    });
  });
}

/** Programs are found and started as the command's own caller would have it. */
export const AS_THE_CALLER = { execute: exec, env: process.env };
