// Starting a program. Neither the program, nor its folder, nor any path in its environment may be exposed. The
// exceptions have "approved" in their name: they are for what a person has seen and said yes to.

import { spawn, spawnSync } from 'node:child_process';
import { isAbsolute } from 'node:path';
import { isDebugging, swallow } from '../base/debug.js';
import { errorMessage, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { findProgram, safeEnv } from './environment.js';
import { isExposed } from './exposed.js';
import { exec, type ExecOptions, type ExecResult } from './unguarded.js';

export type { ExecOptions, ExecResult };
export type Execute = (argv: readonly string[], options?: ExecOptions) => Promise<ExecResult>;

/** How a program is found and started: through the gate, or by code that acts for a command in its own sandbox. */
export interface Starter {
  execute: Execute;
  env: NodeJS.ProcessEnv;
}

export function requireProgram(name: string): string {
  const program = name.includes('/') ? [name].find((path) => isAbsolute(path) && !isExposed(path)) : findProgram(name);
  if (program === undefined) {
    throw new UserError(
      `${name} is not on the PATH, apart from places that a sandbox can write to. Install it, or mend the PATH.`,
    );
  }
  return program;
}

/** The rule itself. Everything below that is not approved starts what this returns. */
export function checked(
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

/**
 * Starts a script of rw's own with this Node, in a session without a terminal. Resolves when it has ended. It gets git's
 * variables and rw's own folders as they are, since it has a gate of its own and must see what that keeps out.
 */
export function startOwnScript(script: string, args: readonly string[]): Promise<void> {
  const asTheyAre = Object.entries(process.env).filter(([name]) => /^(GIT_|SSH_ASKPASS$|XDG_)/.test(name));
  const child = spawn(process.execPath, [script, ...args], {
    cwd: '/',
    env: { ...safeEnv(), ...Object.fromEntries(asTheyAre), TMPDIR: process.env.TMPDIR },
    stdio: ['ignore', 'ignore', isDebugging() ? 2 : 'ignore'],
    detached: true,
  });
  return new Promise((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()));
}

/** Collects the output of something approved, which runs in the folder and the environment that it is given. */
export const runApproved: Execute = (argv, options) => exec(argv, options);

interface ForegroundOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
}

export type ProgramFailure =
  | { code: 'exited'; status: number }
  | { code: 'signalled'; signal: string }
  | { code: 'not-started'; words: string }
  | { code: 'cut-off' };

/** Runs something approved on the user's terminal. Resolves to what went wrong, or to null. */
export function runApprovedInForeground(
  argv: readonly string[],
  options: ForegroundOptions,
): Promise<ProgramFailure | null> {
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

/** Runs one of the user's own programs on their terminal, where it may ask them something. */
export function runInForeground(argv: readonly string[], options: ForegroundOptions): Promise<ProgramFailure | null> {
  const { program, args, ...place } = checked(argv, options);
  return runApprovedInForeground([program, ...args], { ...options, ...place });
}

/** Has an agent's own program start its sandbox in a project, after a yes. Only the folder is an exception. */
export async function runApprovedIn(
  folder: string,
  argv: readonly string[],
  options: ExecOptions = {},
): Promise<ExecResult> {
  const { program, args, env } = checked(argv, { env: options.env });
  return exec([program, ...args], { ...options, env, cwd: folder });
}
