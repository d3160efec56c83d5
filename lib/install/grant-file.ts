import type { Agent, Situation } from '../agents/types.js';

/** Whether the agent's settings lack something that rw, or a release, is known to need before anything has failed. */
export async function needsGrant(agent: Agent, situation: Situation): Promise<boolean> {
  const { forGood, foreseen = [] } = await agent.cures(situation);
  return forGood(foreseen.map(({ need }) => need)).changes.length > 0;
}
