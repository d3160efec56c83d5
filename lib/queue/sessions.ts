import { hasAgentSign, runningAgent } from '../agents/index.js';
import type { Session } from './entry.js';

/** The session in which this process runs, for an entry to name. None outside an agent. */
export function currentSessions(worktree: string): Session[] {
  const agent = runningAgent();
  if (!agent) return hasAgentSign() ? [{ agent: 'unknown' }] : [];
  const ids = agent.sessions?.current(process.env, worktree) ?? [];
  if (ids.length === 0) return agent.isBareSandbox?.(process.env) ? [] : [{ agent: agent.name }];
  return ids.map((id) => ({ agent: agent.name, id, home: agent.home(process.env) }));
}
