import { commandEntry } from '../hook-format.js';
import type { Agent } from '../types.js';
import { cures } from './cures.js';
import { sessions } from './history.js';
import { question } from './question.js';
import { claudeHome, LOCAL_SETTINGS, readClaudeSettings, writable } from './settings.js';

export const claude: Agent = {
  name: 'claude',
  title: 'Claude Code',
  // Not CLAUDECODE: that is set in a person's editor terminal too.
  shellVariables: ['CLAUDE_CODE_CHILD_SESSION'],
  sandboxVariables: [],
  hasOwnMarker: (env) =>
    Boolean(env.SANDBOX_RUNTIME && (env.CLAUDE_CODE_CHILD_SESSION || (env.CLAUDECODE && !env.COPILOT_AGENT))),
  cures,
  sessions,
  writable,
  home: claudeHome,
  settingsVariables: ['CLAUDE_CONFIG_DIR'],
  programs: ['claude'],
  signs: ['.claude', 'CLAUDE.md'],
  // A new CLAUDE.md would switch off the team's AGENTS.md.
  ruleFiles: async () => [{ path: '.claude/rules/rw-flush.md' }],
  asksForNetwork: 'allowed_domains in auto mode, or else dangerouslyDisableSandbox: true',
  howToExclude: (program) => `add "${program} *" to sandbox.excludedCommands in ~/.claude/settings.json`,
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
    async obstacle(situation) {
      const { all, managed } = await readClaudeSettings(situation);
      if (managed.get('allowManagedHooksOnly') === true)
        return {
          problem: `${managed.placeOf('allowManagedHooksOnly')} stops rw's hooks`,
          cure: 'ask your administrator',
        };
      return all.get('disableAllHooks') === true
        ? { problem: 'its settings switch hooks off', cure: "take disableAllHooks out of Claude Code's settings" }
        : undefined;
    },
  },
  question,
  notes: [],
};
