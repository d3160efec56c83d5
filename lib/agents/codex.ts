import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Agent, Permission } from './types.js';

// One switch governs every socket, and with them the pipes of Node's children.
const sockets: Permission = {
  key: ['sandbox_workspace_write', 'network_access'],
  type: 'switch',
  opens: 'the whole network, in every project',
};

export const codex: Agent = {
  name: 'codex',
  title: 'Codex',
  shellVariables: ['CODEX_THREAD_ID', 'CODEX_MANAGED_BY_NPM'],
  sandboxVariables: ['CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'],
  askOnce: () => 'sandbox_permissions: "require_escalated" and a justification',
  permissions: (platform) => ({
    network: sockets,
    listen: sockets,
    'unix-socket': sockets,
    ...(platform === 'linux' && { ipc: sockets }),
    write: { key: ['sandbox_workspace_write', 'writable_roots'], type: 'list' },
  }),
  settingsFile: () => resolve(process.env.CODEX_HOME || resolve(homedir(), '.codex'), 'config.toml'),
  signs: ['.codex', 'AGENTS.md'],
  ruleFiles: [{ path: 'AGENTS.md' }],
  pathNote: 'Codex takes its PATH from your shell start-up files: restart it.',
};
