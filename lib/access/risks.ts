// What a y alone never grants, and what each of those opens.

import { showPath } from './match.js';
import type { Access } from './types.js';

export const RISKS = {
  git: 'The sandbox can then leave code in .git, which your next git command runs outside it.',
  network: 'Every host is then open: pushes, force pushes and your files go straight out, and rw sees none of them.',
  proxy:
    "It rests on Codex's experimental proxy: if anything switches that off, the same settings open the whole network, in silence.",
  'shared-cache': 'The sandbox can then change code that you run outside it, in every project that uses this cache.',
  remote: 'It is the host of a git remote, so pushes then go straight out, and rw sees none of them.',
  login: 'You are logged in there, so the sandbox can then publish in your name.',
  host: 'None of your own settings names this host, and the sandbox can then send it anything that it can read.',
  write: 'If anything outside runs or reads what is in this folder, the agent is then out of its sandbox.',
  read: 'The sandbox, and so the model, can then read all that is in this folder.',
  ports: 'The sandbox can then reach every server on this machine, and use what those can do.',
  project: "The sandbox is read-only now, and can then change the project's files.",
  'every-project': 'This goes into your own settings, so sessions in every other project have it too.',
};
export type Risk = keyof typeof RISKS;

/** The words after `rw grant` that ask for this. */
export function wordsFor({ kind, value }: Access): string {
  if (kind === 'git') return '--git';
  if (kind === 'network') return '--whole-network';
  if (kind === 'host') return value ?? 'HOST';
  if (value === undefined) return kind;
  // Between double quotes a shell leaves ~ alone, and rw expands it.
  return `${kind === 'read' ? '--read ' : ''}${showPath(value).replace(/[`!]/g, '?')}`;
}
