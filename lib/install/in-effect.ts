import { join } from 'node:path';
import type { Agent, Obstacle, Situation } from '../agents/types.js';
import { inspectHooks } from './agent-hooks.js';
import { findQuestionHook } from './question.js';
import { userHooksFile } from './user-hooks.js';

export interface HooksInEffect {
  /** Undefined where rw has no hooks for this agent. */
  scope?: 'user' | 'project';
  /** False for the hooks of an earlier release, which lack some events. */
  isCurrent: boolean;
  obstacle?: Obstacle;
}

/** The best that the agent has here. One working set of hooks is enough, and the user's counts first. */
export async function hooksInEffect(agent: Agent, situation: Situation): Promise<HooksInEffect> {
  const files = [
    ['user', userHooksFile(agent)] as const,
    ...(situation.commonDir ? [['project', join(situation.project, agent.hooks.file)] as const] : []),
  ];
  const found: HooksInEffect[] = [];
  for (const [scope, file] of files) {
    const { hooks, isCurrent } = inspectHooks(agent, file);
    const all = [hooks, (scope === 'user' && findQuestionHook(agent)) || []].flat();
    if (hooks.length > 0)
      found.push({ scope, isCurrent, obstacle: await agent.hooks.obstacle?.(situation, all, scope) });
  }
  return found.find(({ isCurrent, obstacle }) => isCurrent && !obstacle) ?? found[0] ?? { isCurrent: false };
}
