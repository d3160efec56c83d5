import { join } from 'node:path';
import { wrappersDir } from '../../base/paths.js';
import { quoteForShell } from '../../base/text.js';
import { exists } from '../../gate/look.js';
import type { HookInput } from '../events.js';
import { asText, commandEntry } from '../hook-format.js';
import type { Agent } from '../types.js';
import { cures } from './cures.js';
import { sessions } from './history.js';
import { geminiHome, readLayers, SETTINGS, writable } from './settings.js';

// Gemini CLI reads no start-up file of the shell, so from a desktop start its commands find neither the wrappers nor rw.

/**
 * The user's rules on what may run unasked see the longer command, and may no longer match. So only what can queue
 * something is changed. The hook after the command explains all the rest.
 */
const NEEDS_RW = /\b(push|publish|release|pr create|npm version|rw)\b/;

function addWrappers({ tool_input: input }: HookInput): object | undefined {
  const command = asText(input?.command);
  if (!NEEDS_RW.test(command)) return undefined;
  const withPath = `export PATH=${quoteForShell(wrappersDir())}:"$PATH"; ${command}`;
  return { hookSpecificOutput: { hookEventName: 'BeforeTool', tool_input: { ...input, command: withPath } } };
}

export const gemini: Agent = {
  name: 'gemini',
  title: 'Gemini CLI',
  shellVariables: ['GEMINI_CLI'],
  sandboxVariables: [],
  hasOwnMarker: ({ SANDBOX, GEMINI_CLI }) => Boolean(SANDBOX && (GEMINI_CLI || /^sandbox-exec$|gemini/.test(SANDBOX))),
  hidesSshAgent: true,
  opensGitDirToGit: true,
  cures,
  sessions,
  writable,
  home: geminiHome,
  settingsVariables: ['GEMINI_CLI_HOME', 'GEMINI_CLI_SYSTEM_SETTINGS_PATH', 'GEMINI_CLI_SYSTEM_DEFAULTS_PATH'],
  programs: ['gemini'],
  signs: ['.gemini', 'GEMINI.md'],
  async ruleFiles(situation) {
    const names = [(await readLayers(situation)).get('context', 'fileName')]
      .flat()
      .filter((name) => typeof name === 'string');
    return [{ path: names.find((name) => exists(join(situation.project, name))) ?? names[0] ?? 'GEMINI.md' }];
  },
  asksForNetwork: 'additional_permissions: {network: true}',
  ruleNote:
    'A script that commits or tags needs additional_permissions: {fileSystem: {write: [the full path of .git]}}.',
  hooks: {
    file: SETTINGS,
    userFile: 'settings.json',
    entries: ({ hook, beforeCommand }) => ({
      SessionStart: commandEntry(hook),
      // Gemini CLI fills in the variable when it reads its settings.
      BeforeTool: {
        matcher: 'run_shell_command',
        hooks: [{ type: 'command', command: beforeCommand, env: { RW_AGENT_PATH: '$PATH' } }],
      },
      AfterTool: commandEntry(hook, 'run_shell_command|read_background_output'),
      AfterAgent: commandEntry(hook),
    }),
    obstacle: async (situation) =>
      (await readLayers(situation)).get('hooksConfig', 'enabled') === false
        ? { problem: 'its settings switch hooks off', cure: "take hooksConfig.enabled out of Gemini CLI's settings" }
        : undefined,
    addWrappers,
  },
  notes: ['It runs hooks only in a folder that you trust in it.'],
};
