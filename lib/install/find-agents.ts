import { join } from 'node:path';
import { AGENTS } from '../agents/index.js';
import type { Agent } from '../agents/types.js';
import { exists } from '../gate/look.js';
import { findTool } from '../gate/programs.js';

/** The agents that have left their folder in the user's home, or are installed and have not been started yet. */
export function agentsOnMachine(): Agent[] {
  return AGENTS.filter(({ home, programs }) => exists(home(process.env)) || programs.some((name) => findTool(name)));
}

export function agentsInProject(worktree: string): Agent[] {
  return AGENTS.filter(({ signs }) => signs.some((sign) => exists(join(worktree, sign))));
}
