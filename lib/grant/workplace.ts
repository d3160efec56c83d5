import type { Access, Choices } from '../access/types.js';
import type { Cures, Policy } from '../agents/cures.js';
import type { Agent, Situation } from '../agents/types.js';
import { allWorktrees, type Repository } from '../git/repository.js';
import { situationAt } from '../git/situation.js';
import { grantedCaches } from '../tools/caches/granted.js';

/** An agent in one worktree. */
export interface Workplace {
  agent: Agent;
  situation: Situation;
  choices: Choices;
  cures: Cures;
  policy: Policy;
}

export async function workplaceAt(agent: Agent, situation: Situation, choices: Choices): Promise<Workplace> {
  const cures = await agent.cures(situation);
  return { agent, situation, choices, cures, policy: cures.forGood(choices) };
}

/** The current folder first, and then the other worktrees. */
export function workplacesOf(
  agent: Agent,
  repository: Repository | undefined,
  choices: Choices = {},
): Promise<[Workplace, ...Workplace[]]> {
  const others = repository ? allWorktrees(repository).slice(1) : [];
  const at = (folder?: string): Promise<Workplace> => workplaceAt(agent, situationAt(folder), choices);
  return Promise.all([at(), ...others.map(({ worktree }) => at(worktree))]);
}

export const cachesKeptIn = ({ agent, situation }: Workplace): Access[] =>
  grantedCaches(situation.commonDir ?? '', agent.name).map((value) => ({ kind: 'cache', value }));
