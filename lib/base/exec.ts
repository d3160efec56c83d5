import { spawn, type ChildProcess } from 'node:child_process';
import { basename } from 'node:path';
import { $ } from 'zx/core';
import { debug, swallow } from './debug.js';
import { attempt } from './errors.js';
import { quoteForShell } from './text.js';

export interface ExecOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs?: number;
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

// zx would take each of these from a ZX_* variable, and by default run a bash that reads start-up files.
const FIXED = {
  shell: '/bin/sh',
  prefix: 'exec ',
  postfix: '',
  quote: quoteForShell,
  preferLocal: false,
  nothrow: true,
  verbose: false,
  quiet: true,
  timeout: 0,
} as const;

/** Runs a query and collects its output. The only door to zx. */
export async function exec(argv: readonly string[], options: ExecOptions = {}): Promise<ExecResult> {
  const { cwd = process.cwd(), env = process.env, input, timeoutMs, detached = false, stdoutFd } = options;
  let timer: NodeJS.Timeout | undefined;
  let timedOut = false;
  const spawnWithDeadline = (...args: Parameters<typeof spawn>): ChildProcess => {
    const child = spawn(...args);
    child.stdin?.on('error', swallow);
    // zx's own time-out runs whichever `ps` is first on the PATH.
    const stop = (): void => {
      timedOut = true;
      attempt(() => (detached && child.pid ? process.kill(-child.pid) : child.kill()));
    };
    if (timeoutMs) timer = setTimeout(stop, timeoutMs);
    return child;
  };
  const output = await $({
    ...FIXED,
    cwd,
    env,
    input,
    detached,
    spawn: spawnWithDeadline as typeof spawn,
    stdio: [input ? 'pipe' : 'ignore', stdoutFd ?? 'pipe', 'pipe'],
  })`${argv}`;
  clearTimeout(timer);
  if (output.exitCode !== 0)
    debug(`${basename(argv[0] ?? '')} ${timedOut ? 'timed out' : `exited with ${output.exitCode}`}`);
  return {
    ok: output.exitCode === 0,
    exitCode: output.exitCode,
    stdout: output.stdout,
    stderr: timedOut ? 'Operation timed out' : output.stderr,
  };
}
