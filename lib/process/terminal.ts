import { spawnSync } from 'node:child_process';
import { quoteForShell } from '../base/text.js';
import type { Launch } from './launch.js';

/**
 * Reading a tool's output while it keeps a terminal takes a second terminal, which util-linux's `script` provides.
 * Undefined where that is missing, or the sandbox allows none.
 */
export function underScript(launch: Launch, transcript: string): Launch | undefined {
  const env = { ...launch.env, SHELL: '/bin/sh' };
  const script = (command: string, file: string): string[] => [
    '--quiet',
    '--return',
    '--flush',
    '--command',
    command,
    file,
  ];
  if (process.platform !== 'linux') return undefined;
  if (spawnSync('/usr/bin/script', script(':', '/dev/null'), { env, stdio: 'ignore', timeout: 2000 }).status !== 0) {
    return undefined;
  }
  const { SHELL: shell } = launch.env;
  const command = [
    shell === undefined ? 'unset SHELL' : `SHELL=${quoteForShell(shell)}`,
    // The tool's parent is now `script`, so the wrappers' guard against a loop needs the new process id.
    launch.env.RW_VIA?.startsWith(`w${process.pid}:`) ? 'RW_VIA=$$:${RW_VIA#*:}' : 'unset RW_VIA',
    `exec ${[launch.program, ...launch.args].map(quoteForShell).join(' ')}`,
  ].join('; ');
  return { ...launch, env, program: '/usr/bin/script', args: script(command, transcript) };
}
