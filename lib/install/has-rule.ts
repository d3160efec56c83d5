import { join } from 'node:path';
import type { Agent, Situation } from '../agents/types.js';
import { realPath } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { hasBlock } from './blocks.js';

/** Whether the agent reads rw's rule from a file of the project. */
export async function hasRuleFile(agent: Agent, situation: Situation): Promise<boolean> {
  const files = await agent.ruleFiles(situation);
  return files.some(({ path }) => hasBlock(readSmallText(realPath(join(situation.project, path))) ?? ''));
}
