// Whether a sandbox keeps ssh or gpg from the user's keys.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { runningAgent } from '../agents/index.js';
import { accountHome, isReadDenied } from './files.js';

const isUsableKey = (file: string): boolean =>
  spawnSync('ssh-keygen', ['-y', '-P', '', '-f', file], { stdio: 'ignore', timeout: 1000 }).status === 0;

/** ssh's own configuration, if the sandbox hides it. */
export function hiddenSshConfig(): string | undefined {
  return [join(accountHome(), '.ssh/config')].find(isReadDenied);
}

/** `keys` are those that ssh would try. Gives the file that is hidden, or that the ssh agent is; nothing if a key could be used. */
export function findHiddenKey(keys: readonly string[]): { file: string } | 'agent' | undefined {
  const paths = keys.map((key) => key.replace(/^~(?=\/)/, accountHome()));
  const file = hiddenSshConfig() ?? [...paths, join(accountHome(), '.ssh/known_hosts')].find(isReadDenied);
  if (file) return { file };
  const lacksAgent = runningAgent()?.hidesSshAgent && !existsSync(process.env.SSH_AUTH_SOCK ?? '');
  return lacksAgent && !paths.filter(existsSync).some(isUsableKey) ? 'agent' : undefined;
}

export const gpgHome = (): string => process.env.GNUPGHOME || join(homedir(), '.gnupg');

export function isGpgAgentAway(): boolean {
  const { stderr } = spawnSync('gpg-connect-agent', ['--no-autostart', '/bye'], {
    encoding: 'utf8',
    timeout: 1000,
    env: { ...process.env, LC_ALL: 'C' },
  });
  return /no gpg-agent running|can't connect/.test(stderr ?? '');
}
