import { spawn } from 'node:child_process';
import { swallow } from '../base/debug.js';

interface ForegroundOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
}

/** Runs an approved program on the user's terminal. Resolves to what went wrong, or to null. */
export function runInForeground(argv: readonly string[], options: ForegroundOptions): Promise<string | null> {
  const [program = '', ...args] = argv;
  const { cwd, env, input } = options;
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env, stdio: [input === undefined ? 'inherit' : 'pipe', 1, 2] });
    child.stdin?.on('error', swallow).end(input);
    child.on('error', (error) => resolve(`could not start (${error.message})`));
    child.on('exit', (code, signal) => {
      resolve(code === 0 ? null : signal ? `was stopped by ${signal}` : `exited with ${code}`);
    });
  });
}
