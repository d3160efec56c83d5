import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { groupBy, unique } from '../base/lists.js';
import { printable } from '../base/output.js';
import { expandHome, lineage } from '../base/paths.js';
import { grantByKeys, type Permission } from './grants.js';
import { addContext, asText, commandEntry, systemMessage } from './hook-format.js';
import { Layers } from './read-settings.js';
import type { Agent, AgentHooks, Capability, Cures, HookInput, Need, Situation, Way } from './types.js';

const SETTINGS = '.gemini/settings.json';
const readLayers = ({ project }: Situation): Promise<Layers> =>
  Layers.read(join(homedir(), SETTINGS), join(project, SETTINGS));

const isAboutFiles = ({ capability }: Need): boolean => ['read', 'write', 'git-write'].includes(capability);

/** It mounts what it is given, and so passes over a path that does not exist yet. */
function pathToAskFor({ capability, resource }: Need, { project, commonDir }: Situation): string {
  if (capability === 'git-write') return commonDir ?? join(project, '.git');
  return resource === null ? 'THE PATH' : (lineage(resolve(project, expandHome(resource))).find(existsSync) ?? '/');
}

function once(needs: readonly Need[], situation: Situation): Way[] {
  if (
    !needs.every(
      (need) =>
        (isAboutFiles(need) && need.detail !== 'masked') ||
        need.capability === 'network' ||
        need.capability === 'listen',
    )
  )
    return [];
  const paths = groupBy(needs.filter(isAboutFiles), ({ capability }) => [capability === 'read' ? 'read' : 'write']);
  const modes = [...paths].map(
    ([mode, own]) => `${mode}: ${JSON.stringify(unique(own.map((need) => pathToAskFor(need, situation))))}`,
  );
  const parts = [
    ...(needs.every(isAboutFiles) ? [] : ['network: true']),
    ...(modes.length > 0 ? [`fileSystem: {${modes.join(', ')}}`] : []),
  ];
  return [{ text: `additional_permissions: {${parts.join(', ')}}` }];
}

async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const { SANDBOX: container, GEMINI_CLI: isInside } = situation.env;
  const sandboxesTools = isInside ? !container : settings.get('security', 'toolSandboxing') === true;
  if (sandboxesTools) {
    return {
      once: (needs) => once(needs, situation),
      forGood: (needs) => grantByKeys(SETTINGS, needs, () => 'under tool sandboxing the settings have no key for it'),
    };
  }
  // The whole of Gemini CLI runs in the sandbox, where no one command can ask for more, and added paths are read-only.
  const permissions: Partial<Record<Capability, Permission>> = {
    network: { key: ['tools', 'sandboxNetworkAccess'], opens: 'the whole network' },
    read: { key: ['tools', 'sandboxAllowedPaths'] },
  };
  return {
    once: () => [],
    forGood: (needs) => grantByKeys(SETTINGS, needs, ({ capability }) => permissions[capability]),
  };
}

interface ToolResponse {
  llmContent?: unknown;
  /** On its own screen, the rows of a terminal. */
  returnDisplay?: string | { text: string }[][];
  error?: { type?: string };
}

/** On a denial that it recognises, it shows the model its own request in place of the output. */
function hiddenOutput(input: HookInput): string | undefined {
  const { returnDisplay = '', error } = (input.tool_response ?? {}) as ToolResponse;
  if (error?.type !== 'sandbox_expansion_required') return undefined;
  if (typeof returnDisplay === 'string') return returnDisplay;
  const rows = returnDisplay.map((row) => row.map(({ text }) => text).join(''));
  // A row that is full goes on in the next.
  return rows.map((row) => (row.endsWith('  ') ? `${row.trimEnd()}\n` : row)).join('');
}

/** With such a denial it drops added context too. Only a reason for blocking the result gets through. */
function tellModel(text: string, input: HookInput): object {
  const hidden = hiddenOutput(input)?.replace(/^rw: .*\n?/gm, '');
  if (hidden === undefined) return addContext(text, input);
  return {
    decision: 'deny',
    reason: `The command failed. Its output ended, in quotes: ${printable(JSON.stringify(hidden.slice(-2000)))}\n${text}`,
  };
}

const read: AgentHooks['read'] = async (input, situation, mayMatter) => {
  const { cwd = situation.project } = input;
  if (input.hook_event_name === 'AfterAgent') return { type: 'turn-end', cwd };
  const shown = asText((input.tool_response as ToolResponse | undefined)?.llmContent);
  const hidden = hiddenOutput(input);
  const isHidden = hidden !== undefined;
  if (input.tool_name !== 'run_shell_command' || (!isHidden && !/^Exit Code: [1-9]/m.test(shown))) return undefined;
  // Its own bookkeeping may trip over the sandbox, which is no part of the command.
  const own = (hidden ?? shown.replace(/^Output: /m, '')).replace(/^.*\/gemini-shell-\w+\/.*$/gm, '');
  if (!mayMatter(own)) return undefined;
  const isSandboxed = isHidden || (await readLayers(situation)).get('security', 'toolSandboxing') === true || undefined;
  const hasNetwork = (input.tool_input?.additional_permissions as { network?: boolean } | undefined)?.network;
  return {
    type: 'command',
    cwd,
    output: own,
    shown,
    hasFailed: true,
    isSandboxed,
    denies: isSandboxed && !hasNetwork ? ['network'] : [],
  };
};

export const gemini: Agent = {
  name: 'gemini',
  title: 'Gemini CLI',
  shellVariables: ['GEMINI_CLI'],
  sandboxVariables: [],
  hasOwnMarker: ({ SANDBOX, GEMINI_CLI }) => Boolean(SANDBOX && (GEMINI_CLI || /^sandbox-exec$|gemini/.test(SANDBOX))),
  hidesSshAgent: true,
  cures,
  signs: ['.gemini', 'GEMINI.md'],
  async ruleFiles(situation) {
    const names = [(await readLayers(situation)).get('context', 'fileName')]
      .flat()
      .filter((name) => typeof name === 'string');
    return [{ path: names.find((name) => existsSync(join(situation.project, name))) ?? names[0] ?? 'GEMINI.md' }];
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
