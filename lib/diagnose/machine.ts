import { homedir } from 'node:os';
import type { Machine } from './types.js';

export function thisMachine(): Machine {
  return { platform: process.platform, home: homedir(), sshAgentSocket: process.env.SSH_AUTH_SOCK || null };
}
