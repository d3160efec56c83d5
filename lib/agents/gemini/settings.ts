import { homedir } from 'node:os';
import { join } from 'node:path';
import { Layers } from '../../settings/layers.js';
import type { Situation, Writable } from '../types.js';

export const SETTINGS = '.gemini/settings.json';

export const geminiHome = (env: NodeJS.ProcessEnv): string => join(env.GEMINI_CLI_HOME || homedir(), '.gemini');

export function readLayers(situation: Situation): Promise<Layers> {
  const { env, platform, project } = situation;
  const system = platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
  return Layers.read(
    situation,
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(system, 'system-defaults.json'),
    join(geminiHome(env), 'settings.json'),
    join(project, SETTINGS),
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(system, 'settings.json'),
  );
}

export async function writable(situation: Situation): Promise<Writable> {
  const layers = await readLayers(situation);
  return { paths: layers.list('context', 'includeDirectories'), fault: layers.fault };
}
