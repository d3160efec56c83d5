// Hooks in the user's own settings, which an agent runs in every repository.

import { join } from 'node:path';
import type { Agent } from '../agents/types.js';
import { writablePath } from '../gate/writable.js';
import { addAgentHooks } from './agent-hooks.js';

export const userOwner = ({ name }: Agent): string => `agents ${name} --user`;

export const userHooksFile = ({ home, hooks }: Agent): string => join(home(process.env), hooks.userFile);

/** Resolves to whether the file changed. */
export const addUserHooks = (agent: Agent): Promise<boolean> =>
  addAgentHooks(userOwner(agent), agent, writablePath(userHooksFile(agent)));
