import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { commandEntry } from '../hook-format.js';
import type { Agent } from '../types.js';
import { cures } from './cures.js';
import { sessions } from './history.js';
import { LOCAL_SETTINGS, readLayers, writable } from './settings.js';

export const claude: Agent = {
  name: 'claude',
  title: 'Claude Code',
  // Not CLAUDECODE: that is set in a person's editor terminal too.
  shellVariables: ['CLAUDE_CODE_CHILD_SESSION'],
  sandboxVariables: [],
  hasOwnMarker: (env) =>
    Boolean(env.SANDBOX_RUNTIME && (env.CLAUDE_CODE_CHILD_SESSION || (env.CLAUDECODE && !env.COPILOT_AGENT))),
  cutsOutput: true,
  cures,
  sessions,
  writable,
  home: (env) => resolve(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')),
  programs: ['claude'],
  signs: ['.claude', 'CLAUDE.md'],
  // A new CLAUDE.md would switch off the team's AGENTS.md.
  ruleFiles: async () => [{ path: '.claude/rules/rw-flush.md' }],
  formerRuleFiles: ['CLAUDE.md'],
  asksForNetwork: 'allowed_domains in auto mode, or else dangerouslyDisableSandbox: true',
  hooks: {
    file: LOCAL_SETTINGS,
    isLocal: true,
    userFile: 'settings.json',
    entries: ({ hook, sessionStart }) => ({
      SessionStart: commandEntry(sessionStart),
      PostToolUseFailure: commandEntry(hook, 'Bash'),
      PostToolUse: commandEntry(hook, 'Bash'),
      Stop: commandEntry(hook),
      // The end of a background command arrives as a prompt.
      UserPromptSubmit: commandEntry(hook),
    }),
    obstacle: async (situation) =>
      (await readLayers(situation)).get('disableAllHooks') === true
        ? { problem: 'its settings switch hooks off', cure: "take disableAllHooks out of Claude Code's settings" }
        : undefined,
  },
  notes: [],
};
