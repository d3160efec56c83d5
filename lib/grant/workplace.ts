import type { Cures, Grant, GrantNeed } from '../agents/cures.js';
import type { Agent, Situation } from '../agents/types.js';
import { situationAt } from '../probe/situation.js';

/** An agent in one worktree. */
export interface Workplace {
  agent: Agent;
  situation: Situation;
  cures: Cures;
  /** From its settings as they are now. */
  readCures(): Promise<Cures>;
  grantFor(needs: readonly GrantNeed[]): Grant;
}

interface Choices {
  /** The agent has not been denied anything here, and may never have been started here. */
  isAhead: boolean;
  hostsOnly: boolean;
}

export async function workplaceAt(agent: Agent, folder: string, { isAhead, hostsOnly }: Choices): Promise<Workplace> {
  const situation = situationAt(folder);
  async function readCures(): Promise<Cures> {
    const now = await agent.cures(situation);
    return isAhead && situation.commonDir && now.onceTrusted ? now.onceTrusted() : now;
  }
  const cures = await readCures();
  return { agent, situation, cures, readCures, grantFor: (needs) => cures.forGood(needs, { hostsOnly }) };
}
