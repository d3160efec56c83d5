import { homedir } from 'node:os';
import { join } from 'node:path';
import { Layers } from '../read-settings.js';
import type { Situation } from '../types.js';

export const LOCAL_SETTINGS = '.claude/settings.local.json';

export function readLayers({ platform, env, project }: Situation): Promise<Layers> {
  const managed = platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
  return Layers.read(
    join(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json'),
    join(project, '.claude/settings.json'),
    join(project, LOCAL_SETTINGS),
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
