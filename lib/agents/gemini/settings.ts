import { homedir } from 'node:os';
import { join } from 'node:path';
import { Layers } from '../read-settings.js';
import type { Situation } from '../types.js';

export const SETTINGS = '.gemini/settings.json';
export const readLayers = ({ project }: Situation): Promise<Layers> =>
  Layers.read(join(homedir(), SETTINGS), join(project, SETTINGS));

export async function writable(situation: Situation): Promise<string[]> {
  return (await readLayers(situation)).list('context', 'includeDirectories');
}
