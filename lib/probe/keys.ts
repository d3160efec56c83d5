// Whether a sandbox keeps ssh or gpg from the user's keys.

import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { runningAgent } from '../agents/index.js';
import { exists } from '../gate/look.js';
import { runNow } from '../gate/run.js';
import { accountHome, isReadDenied } from './files.js';

const isUsableKey = (file: string): boolean => runNow(['ssh-keygen', '-y', '-P', '', '-f', resolve(file)]).ok;

/** ssh's own configuration, if the sandbox hides it. */
export function hiddenSshConfig(): string | undefined {
  return [join(accountHome(), '.ssh/config')].find(isReadDenied);
}

/** `keys` are those that ssh would try. Gives the file that is hidden, or that the ssh agent is; nothing if a key could be used. */
export function findHiddenKey(keys: readonly string[]): { file: string } | 'agent' | undefined {
  const paths = keys.map((key) => key.replace(/^~(?=\/)/, accountHome()));
  const file = hiddenSshConfig() ?? [...paths, join(accountHome(), '.ssh/known_hosts')].find(isReadDenied);
  if (file) return { file };
  const lacksAgent = runningAgent()?.hidesSshAgent && !exists(process.env.SSH_AUTH_SOCK ?? '');
  return lacksAgent && !paths.filter(exists).some(isUsableKey) ? 'agent' : undefined;
}

export const gpgHome = (): string => process.env.GNUPGHOME || join(homedir(), '.gnupg');

export function isGpgAgentAway(): boolean {
  const ask = ['gpg-connect-agent', '--homedir', resolve(gpgHome()), '--no-autostart', '/bye'];
  return /no gpg-agent running|can't connect/.test(runNow(ask, { env: { ...process.env, LC_ALL: 'C' } }).stderr);
}
