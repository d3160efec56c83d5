// Copilot CLI, and Copilot in VS Code, which loads the same rule and the same hooks.

import type { Agent } from '../types.js';
import { cures } from './cures.js';
import { copilotHome, readLayers, seesOwnConfig, writable } from './settings.js';

export const copilot: Agent = {
  name: 'copilot',
  title: 'Copilot',
  shellVariables: ['COPILOT_AGENT', 'COPILOT_CLI'],
  sandboxVariables: [],
  // Its sandbox sets no variable for the purpose. A command gets an empty folder of settings for gh, and a hook does not.
  hasOwnMarker: (env) =>
    Boolean(
      env.COPILOT_CLI &&
      (env.GH_CONFIG_DIR?.includes('/copilot-cli-gh-') || (env.COPILOT_PROJECT_DIR && !seesOwnConfig({ env }))),
    ),
  cures,
  writable,
  home: copilotHome,
  settingsVariables: ['COPILOT_HOME'],
  programs: ['copilot'],
  signs: ['.github/copilot-instructions.md', '.github/instructions'],
  ruleFiles: async () => [
    { path: '.github/instructions/rw-flush.instructions.md', header: "---\napplyTo: '**'\n---\n" },
  ],
  asksForNetwork: 'requestAllowNetwork: true if your tool has it, or else ask the user',
  hooks: {
    file: '.github/hooks/rw-flush.json',
    userFile: 'hooks/rw-flush.json',
    empty: '{\n  "version": 1\n}\n',
    // With these spellings of the events, it sends the same fields as the other agents.
    entries: ({ hook: command }) => ({
      SessionStart: { type: 'command', command },
      PostToolUse: { type: 'command', command, matcher: 'Bash' },
      Stop: { type: 'command', command },
    }),
    obstacle: async (situation) =>
      (await readLayers(situation)).get('disableAllHooks') === true
        ? { problem: 'its settings switch hooks off', cure: "take disableAllHooks out of Copilot CLI's settings" }
        : undefined,
  },
  notes: [],
};
