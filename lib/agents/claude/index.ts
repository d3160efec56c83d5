import { addContext, commandEntry, systemMessage } from '../hook-format.js';
import type { Agent } from '../types.js';
import { cures } from './cures.js';
import { read } from './events.js';
import { LOCAL_SETTINGS, writable } from './settings.js';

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
  writable,
  signs: ['.claude', 'CLAUDE.md'],
  // A new CLAUDE.md would switch off the team's AGENTS.md.
  ruleFiles: async () => [{ path: '.claude/rules/rw-flush.md' }],
  formerRuleFiles: ['CLAUDE.md'],
  asksForNetwork: 'allowed_domains in auto mode, or else dangerouslyDisableSandbox: true',
  hooks: {
    file: LOCAL_SETTINGS,
    entries: ({ hook, sessionStart }) => ({
      SessionStart: commandEntry(sessionStart),
      PostToolUseFailure: commandEntry(hook, 'Bash'),
      PostToolUse: commandEntry(hook, 'Bash'),
      Stop: commandEntry(hook),
    }),
    read,
    tellModel: addContext,
    tellPerson: systemMessage,
  },
  notes: ['Claude Code gets the wrappers from its SessionStart hook: start a new session.'],
};
