import { join } from 'node:path';
import { exists } from '../../gate/look.js';
import { commandEntry } from '../hook-format.js';
import type { Agent } from '../types.js';
import { cures, ESCALATION } from './cures.js';
import { sessions } from './history.js';
import { obstacle } from './hook-trust.js';
import { question } from './question.js';
import { codexHome, readCodexConfig, writable } from './settings.js';

export const codex: Agent = {
  name: 'codex',
  title: 'Codex',
  shellVariables: ['CODEX_THREAD_ID', 'CODEX_MANAGED_BY_NPM'],
  sandboxVariables: ['CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_NETWORK_PROXY_ACTIVE'],
  keepsMarkerOutside: true,
  cures,
  sessions,
  // As under `codex sandbox`.
  isBareSandbox: (env) => !env.CODEX_THREAD_ID,
  writable,
  home: codexHome,
  settingsVariables: ['CODEX_HOME'],
  programs: ['codex'],
  signs: ['.codex', 'AGENTS.md', 'AGENTS.override.md'],
  async ruleFiles(situation) {
    // It reads only the first of these that exists.
    const names = [
      'AGENTS.override.md',
      'AGENTS.md',
      ...(await readCodexConfig(situation)).layers.list('project_doc_fallback_filenames'),
    ];
    return [{ path: names.find((name) => exists(join(situation.project, name))) ?? 'AGENTS.md' }];
  },
  asksForNetwork: ESCALATION,
  howToExclude: (program) =>
    `add prefix_rule(pattern=["${program}"], decision="allow") to ~/.codex/rules/default.rules`,
  hooks: {
    file: '.codex/hooks.json',
    userFile: 'hooks.json',
    obstacle,
    entries: ({ hook }) => ({
      SessionStart: commandEntry(hook),
      PostToolUse: commandEntry(hook, 'Bash'),
      Stop: commandEntry(hook),
    }),
  },
  question,
  notes: [],
};
