import { join } from 'node:path';
import { exists } from '../../gate/look.js';
import { commandEntry, systemMessage } from '../hook-format.js';
import type { Agent } from '../types.js';
import { cures } from './cures.js';
import { read, tellModel } from './events.js';
import { readLayers, SETTINGS, writable } from './settings.js';

export const gemini: Agent = {
  name: 'gemini',
  title: 'Gemini CLI',
  shellVariables: ['GEMINI_CLI'],
  sandboxVariables: [],
  hasOwnMarker: ({ SANDBOX, GEMINI_CLI }) => Boolean(SANDBOX && (GEMINI_CLI || /^sandbox-exec$|gemini/.test(SANDBOX))),
  hidesSshAgent: true,
  cures,
  writable,
  signs: ['.gemini', 'GEMINI.md'],
  async ruleFiles(situation) {
    const names = [(await readLayers(situation)).get('context', 'fileName')]
      .flat()
      .filter((name) => typeof name === 'string');
    return [{ path: names.find((name) => exists(join(situation.project, name))) ?? names[0] ?? 'GEMINI.md' }];
  },
  formerRuleFiles: ['GEMINI.md'],
  asksForNetwork: 'additional_permissions: {network: true}',
  ruleNote:
    'a script that commits or tags stops halfway, unless you run it with additional_permissions: {fileSystem: {write: [the full path of .git]}}',
  hooks: {
    file: SETTINGS,
    entries: ({ hook }) => ({ AfterTool: commandEntry(hook, 'run_shell_command'), AfterAgent: commandEntry(hook) }),
    read,
    tellModel,
    tellPerson: systemMessage,
  },
  notes: [
    'Gemini CLI takes its PATH from the shell that starts it: start it from a new one.',
    'It runs the hooks only in a folder that you trust, and warns of them once. Under --acp it runs none after a command.',
  ],
};
