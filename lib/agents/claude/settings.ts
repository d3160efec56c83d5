import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { unique } from '../../base/lists.js';
import { Layers } from '../read-settings.js';
import type { Situation } from '../types.js';

export const LOCAL_SETTINGS = '.claude/settings.local.json';

/** A session in a linked worktree reads the main checkout's local settings too. */
export const mainCheckout = ({ project, commonDir = '' }: Situation): string =>
  basename(commonDir) === '.git' ? dirname(commonDir) : project;

export function readLayers(situation: Situation): Promise<Layers> {
  const { platform, env, project } = situation;
  const managed = platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
  return Layers.read(
    join(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json'),
    join(project, '.claude/settings.json'),
    ...unique([project, mainCheckout(situation)]).map((folder) => join(folder, LOCAL_SETTINGS)),
    join(managed, 'managed-settings.json'),
  );
}

export async function writable(situation: Situation): Promise<string[]> {
  const settings = await readLayers(situation);
  const edits = settings
    .list('permissions', 'allow')
    .flatMap((rule) => /^Edit\((?:\/(\/.*)|(~\/.*))\)$/.exec(rule)?.slice(1).join('') ?? []);
  return [
    ...settings.list('sandbox', 'filesystem', 'allowWrite'),
    ...settings.list('permissions', 'additionalDirectories'),
    ...edits,
  ];
}
