import type { Agent, Capability } from './types.js';

const NARROW: Partial<Record<Capability, string>> = { network: "'network'", 'git-write': "'git_write'" };

export const cursor: Agent = {
  name: 'cursor',
  title: 'Cursor',
  shellVariables: ['CURSOR_AGENT'],
  sandboxVariables: ['CURSOR_SANDBOX'],
  askOnce(capabilities) {
    const names = capabilities.map((capability) => NARROW[capability]);
    if (names.includes(undefined)) return "required_permissions: ['all']";
    const newer = capabilities.includes('git-write') ? "'all'" : "'full_network'";
    return `required_permissions: [${names.join(', ')}] (${newer} in 2026 builds)`;
  },
  permissions: () => ({
    network: { key: ['networkPolicy', 'allow'], type: 'list' },
    write: { key: ['additionalReadwritePaths'], type: 'list' },
    read: { key: ['additionalReadonlyPaths'], type: 'list' },
  }),
  settingsFile: () => '.cursor/sandbox.json',
  signs: ['.cursor', '.cursorrules'],
  ruleFiles: [
    {
      path: '.cursor/rules/rw-flush.mdc',
      header:
        '---\ndescription: What to do when the sandbox blocks a push, an install or a test\nalwaysApply: true\n---\n',
    },
    { path: '.cursorrules', onlyIfPresent: true },
  ],
  pathNote: 'Cursor takes its PATH from your shell start-up files: restart it.',
};
