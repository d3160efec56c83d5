import type { Agent } from './types.js';

const LOCAL_SETTINGS = '.claude/settings.local.json';

export const claude: Agent = {
  name: 'claude',
  title: 'Claude Code',
  // Not CLAUDECODE: that is set in a person's editor terminal too.
  shellVariables: ['CLAUDE_CODE_CHILD_SESSION'],
  sandboxVariables: ['SANDBOX_RUNTIME'],
  askOnce: () => 'dangerouslyDisableSandbox: true',
  permissions: (platform) => ({
    network: { key: ['sandbox', 'network', 'allowedDomains'], type: 'list' },
    write: { key: ['sandbox', 'filesystem', 'allowWrite'], type: 'list' },
    listen: { key: ['sandbox', 'network', 'allowLocalBinding'], type: 'switch', opens: 'every local port' },
    // Linux cannot filter sockets by path, so the key does nothing there.
    ...(platform === 'darwin' && {
      'unix-socket': { key: ['sandbox', 'network', 'allowUnixSockets'], type: 'list' },
    }),
  }),
  settingsFile: () => LOCAL_SETTINGS,
  signs: ['.claude', 'CLAUDE.md'],
  ruleFiles: [{ path: 'CLAUDE.md' }],
  sessionHookFile: LOCAL_SETTINGS,
  pathNote: 'Claude Code gets the wrappers from its SessionStart hook: start a new session.',
};
