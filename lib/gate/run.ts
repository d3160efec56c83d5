// Starting a program. Neither the program, nor its folder, nor any path in its environment may be exposed. The
// exceptions take an `Approval`.

import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { isAbsolute } from 'node:path';
import { isDebugging } from '../base/debug.js';
import { errorMessage, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import type { Approval } from './approval.js';
import { safeEnv } from './environment.js';
import { isExposed } from './exposed.js';
import { findProgram, whyNotFound } from './programs.js';
import {
  exec,
  execInForeground,
  type ExecOptions,
  type ExecResult,
  type ForegroundOptions,
  type ProgramFailure,
} from './unguarded.js';

export type { ExecOptions, ExecResult, ProgramFailure };
export type Execute = (argv: readonly string[], options?: ExecOptions) => Promise<ExecResult>;

/** How a program is found and started: through the gate, or by code that acts for a command in its own sandbox. */
export interface Starter {
  execute: Execute;
  env: NodeJS.ProcessEnv;
}

export function requireProgram(name: string): string {
  const program = name.includes('/') ? [name].find((path) => isAbsolute(path) && !isExposed(path)) : findProgram(name);
  if (program === undefined) throw new UserError(`${name} ${whyNotFound(name)}.`);
  return program;
}

/** Checks a program, its folder and its variables. Every function below that takes no Approval goes through it. */
function checked(
  [name = '', ...args]: readonly string[],
  { cwd = '/', env }: Pick<ExecOptions, 'cwd' | 'env'>,
): { program: string; args: string[]; cwd: string; env: NodeJS.ProcessEnv } {
  if (isExposed(cwd))
    throw new UserError(
      `rw runs nothing in ${abbreviateHome(cwd)}, as a sandbox can write there. Close it to the sandbox.`,
    );
  return { program: requireProgram(name), args, cwd, env: safeEnv(env) };
}

/** Collects the output. A program that is refused, or cannot start, is a failure like any other. */
export const run: Execute = async (argv, options = {}) => {
  try {
    const { program, args, ...place } = checked(argv, options);
    return await exec([program, ...args], { ...options, ...place });
  } catch (error) {
    return { ok: false, exitCode: 127, stdout: '', stderr: errorMessage(error) };
  }
};

export const throughTheGate = (): Starter => ({ execute: run, env: safeEnv() });

/** The same for a quick question, without a promise. `error` is set where the program did not start, or took too long. */
export function runNow(
  argv: readonly string[],
  { timeoutMs = 1000, ...options }: Pick<ExecOptions, 'cwd' | 'env' | 'timeoutMs'> = {},
): ExecResult & { error?: unknown } {
  try {
    const { program, args, ...place } = checked(argv, options);
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      ...place,
      encoding: 'utf8',
      timeout: timeoutMs,
    });
    return { ok: status === 0, exitCode: status, stdout: stdout ?? '', stderr: stderr ?? '', error };
  } catch (error) {
    return { ok: false, exitCode: null, stdout: '', stderr: '', error };
  }
}

/** Starts a script of rw's own as this Node was started, in a session without a terminal. Resolves when it has ended. */
export function startOwnScript(script: string, args: readonly string[]): Promise<void> {
  const child = spawn(process.execPath, [script, ...args], {
    cwd: '/',
    stdio: ['ignore', 'ignore', isDebugging() ? 2 : 'ignore'],
    detached: true,
  });
  return new Promise((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()));
}

/** The same, with a channel for messages. */
export const forkOwnScript = (script: string): ChildProcess =>
  spawn(process.execPath, [script], {
    cwd: '/',
    stdio: ['ignore', 'ignore', isDebugging() ? 2 : 'ignore', 'ipc'],
    detached: true,
  });

/** Collects the output. The program runs in the folder and the environment that it is given. */
export const runApproved = (_: Approval, argv: readonly string[], options?: ExecOptions): Promise<ExecResult> =>
  exec(argv, options);

/** The same on the user's terminal. Resolves to what went wrong, or to null. */
export const runApprovedInForeground = (
  _: Approval,
  argv: readonly string[],
  options: ForegroundOptions,
): Promise<ProgramFailure | null> => execInForeground(argv, options);

/** Has an agent's own program start its sandbox in a project. The folder is an exception, and so is TMPDIR, which it opens to that sandbox. */
export async function runAgentIn(
  folder: string,
  argv: readonly string[],
  options: ExecOptions = {},
): Promise<ExecResult> {
  const { program, args, env } = checked(argv, { env: options.env });
  return exec([program, ...args], { ...options, env: { ...env, TMPDIR: process.env.TMPDIR }, cwd: folder });
}
