import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { configDir, dataDir, packageRoot, realPath, stateDir } from '../base/paths.js';
import { grantByKeys, isLoopback, listsHost, ON_DENY_LIST, PRIVATE_LOOPBACK, type Permission } from './grants.js';
import { asText } from './hook-format.js';
import { Layers } from './read-settings.js';
import type { Agent, AgentHooks, Capability, Cures, Grant, Need, Situation, Way } from './types.js';

const SETTINGS = '.cursor/sandbox.json';
const readLayers = ({ project }: Situation): Promise<Layers> =>
  Layers.read(join(homedir(), SETTINGS), join(project, SETTINGS));

/** An open network also lets a command listen. */
const isAboutNetwork = ({ capability }: Need): boolean => capability === 'network' || capability === 'listen';

function once(needs: readonly Need[]): Way[] {
  if (needs.every(isAboutNetwork))
    return [{ text: "required_permissions: ['full_network'] ('network' in builds of 2025)" }];
  const older = needs.every(({ capability }) => capability === 'git-write') ? " ('git_write' in builds of 2025)" : '';
  return [{ text: `required_permissions: ['all']${older}`, liftsEverything: true }];
}

/** Under the read boundary the wrappers step aside until rw's own files, and its Node, can be read. */
function addOwnFolders(grant: Grant): void {
  const node = dirname(dirname(realPath(process.execPath)));
  const installed = existsSync(join(dataDir(), 'package')) ? [] : [packageRoot];
  for (const value of [dataDir(), configDir(), stateDir(), ...installed, ...(node.startsWith('/usr') ? [] : [node])]) {
    grant.changes.push({ key: ['additionalReadPaths'], value });
  }
  grant.remarks.push(
    'Under readBoundary "workspace" rw does nothing until it can read its own folders. They show which repositories you trust.',
  );
}

async function cures(situation: Situation): Promise<Cures> {
  const settings = await readLayers(situation);
  const hasBoundary = settings.get('readBoundary') === 'workspace';
  function permissionFor({ capability, resource }: Need): Permission | string | undefined {
    if (capability === 'network') {
      if (isLoopback(resource)) return PRIVATE_LOOPBACK;
      return listsHost(settings.list('networkPolicy', 'deny'), resource ?? '')
        ? ON_DENY_LIST
        : { key: ['networkPolicy', 'allow'] };
    }
    if (capability === 'write') return { key: ['additionalReadwritePaths'] };
    // Without the boundary, what cannot be read is what .cursorignore lists.
    return capability === 'read' && hasBoundary ? { key: ['additionalReadPaths'] } : undefined;
  }
  return {
    once,
    denyList: settings.list('networkPolicy', 'deny'),
    forGood(needs) {
      const grant = grantByKeys(SETTINGS, needs, permissionFor);
      if (hasBoundary) addOwnFolders(grant);
      return grant;
    },
  };
}

const read: AgentHooks['read'] = async (input, situation, mayMatter) => {
  const cwd = situation.project;
  if (input.hook_event_name === 'stop') return { type: 'turn-end', cwd };
  if (input.tool_name !== 'Shell' || !mayMatter(asText(input.error_message)) || input.is_interrupt) return undefined;
  const asked = [input.tool_input?.required_permissions].flat();
  const output = asText(input.error_message);
  // Cursor does not say whether the command ran in its sandbox. Settings for one are the only sign.
  const hasSettings = (await readLayers(situation)).tables.some(Boolean);
  const isSandboxed = asked.includes('all') || input.sandbox === false ? false : hasSettings || undefined;
  const hasNetwork = asked.includes('full_network') || asked.includes('network');
  const denies: Capability[] = isSandboxed && !hasNetwork ? ['network'] : [];
  return { type: 'command', cwd: input.cwd || cwd, output, shown: output, hasFailed: true, isSandboxed, denies };
};

export const cursor: Agent = {
  name: 'cursor',
  title: 'Cursor',
  shellVariables: ['CURSOR_AGENT'],
  sandboxVariables: ['CURSOR_SANDBOX'],
  hidesSshAgent: true,
  cures,
  signs: ['.cursor', '.cursorrules'],
  ruleFiles: async ({ project }) => [
    {
      path: '.cursor/rules/rw-flush.mdc',
      header:
        '---\ndescription: What to do when the sandbox blocks a push, an install or a test\nalwaysApply: true\n---\n',
    },
    ...(existsSync(join(project, '.cursorrules')) ? [{ path: '.cursorrules' }] : []),
  ],
  asksForNetwork: "required_permissions: ['full_network'] ('network' in builds of 2025)",
  hooks: {
    file: '.cursor/hooks.json',
    empty: '{\n  "version": 1\n}\n',
    entries: ({ hook: command }) => ({ postToolUseFailure: { command }, stop: { command } }),
    read,
    tellModel: (text) => ({ additional_context: text }),
  },
  notes: ['Cursor takes its PATH from your shell start-up files: restart it.'],
};
