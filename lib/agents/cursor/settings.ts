import { homedir } from 'node:os';
import { join } from 'node:path';
import { Layers } from '../../settings/layers.js';
import type { Situation, Writable } from '../types.js';

export const SETTINGS = '.cursor/sandbox.json';
export const readLayers = (situation: Situation): Promise<Layers> =>
  Layers.read(situation, join(homedir(), SETTINGS), join(situation.project, SETTINGS));

export async function writable(situation: Situation): Promise<Writable> {
  const layers = await readLayers(situation);
  return { paths: layers.list('additionalReadwritePaths'), fault: layers.fault };
}

/** For Cursor, `*.example.test` includes `example.test` itself. */
export const deniedHosts = (settings: Layers): string[] =>
  settings.list('networkPolicy', 'deny').flatMap((pattern) => [pattern, pattern.replace(/^\*\./, '')]);
