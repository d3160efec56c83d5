import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { exists } from '../../gate/look.js';
import { Layers } from '../../settings/layers.js';
import type { Situation, Writable } from '../types.js';

export const copilotHome = (env: NodeJS.ProcessEnv): string => resolve(env.COPILOT_HOME || join(homedir(), '.copilot'));

export const settingsFile = ({ env }: Situation): string => join(copilotHome(env), 'settings.json');

/** Those of Copilot CLI. Its sandbox hides them, from the hooks too. */
export const readLayers = (situation: Situation): Promise<Layers> => Layers.read(situation, settingsFile(situation));

/** Copilot CLI writes this file at its first start. */
export const seesOwnConfig = ({ env }: Pick<Situation, 'env'>): boolean =>
  exists(join(copilotHome(env), 'config.json'));

/** Its hooks and commands run in the sandbox, so one that cannot see that file is inside. */
export async function isSandboxOn(situation: Situation): Promise<boolean> {
  if (situation.env.COPILOT_CLI && !seesOwnConfig(situation)) return true;
  return (await readLayers(situation)).get('sandbox', 'enabled') === true;
}

export const POLICY = ['sandbox', 'userPolicy'];

export async function writable(situation: Situation): Promise<Writable> {
  const layers = await readLayers(situation);
  return { paths: layers.list(...POLICY, 'filesystem', 'readwritePaths'), fault: layers.fault };
}
