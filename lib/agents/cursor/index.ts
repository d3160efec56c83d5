import { homedir } from 'node:os';
import { join } from 'node:path';
import { exists } from '../../gate/look.js';
import type { Agent } from '../types.js';
import { cures } from './cures.js';
import { sessions } from './history.js';
import { writable } from './settings.js';

export const cursor: Agent = {
  name: 'cursor',
  title: 'Cursor',
  shellVariables: ['CURSOR_AGENT'],
  sandboxVariables: ['CURSOR_SANDBOX'],
  hidesSshAgent: process.platform === 'linux',
  cures,
  sessions,
  writable,
  home: () => join(homedir(), '.cursor'),
  programs: ['cursor', 'cursor-agent'],
  signs: ['.cursor', '.cursorrules'],
  ruleFiles: async ({ project }) => [
    {
      path: '.cursor/rules/rw-flush.mdc',
      header:
        '---\ndescription: What to do when the sandbox blocks a push, an install or a test\nalwaysApply: true\n---\n',
    },
    ...(exists(join(project, '.cursorrules')) ? [{ path: '.cursorrules' }] : []),
  ],
  asksForNetwork: "required_permissions: ['full_network'] ('network' in builds of 2025)",
  howToExclude: (program) => `add "${program}" to terminalAllowlist in ~/.cursor/permissions.json`,
  hooks: {
    file: '.cursor/hooks.json',
    userFile: 'hooks.json',
    empty: '{\n  "version": 1\n}\n',
    entries: ({ hook: command }) => ({
      sessionStart: { command },
      preToolUse: { command, matcher: 'Shell' },
      afterShellExecution: { command },
      postToolUse: { command, matcher: 'Shell' },
      postToolUseFailure: { command },
      stop: { command },
    }),
  },
  notes: [],
};
