import { EXIT, UserError } from '../base/errors.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini.js';
import type { Agent } from './types.js';

export const AGENTS: readonly Agent[] = [cursor, codex, claude, gemini];
export const AGENT_NAMES: readonly string[] = AGENTS.map(({ name }) => name);

/** Every variable that is a sign of some agent. The shell files get this list when they are installed. */
export const AGENT_VARIABLES: readonly string[] = [
  ...AGENTS.flatMap((agent) => [...agent.shellVariables, ...agent.sandboxVariables]),
  'COPILOT_AGENT',
  'AI_AGENT',
];

const isSet = (name: string): boolean => Boolean(process.env[name]);

export function findAgent(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

export function requireAgent(name: string): Agent {
  const agent = findAgent(name);
  if (!agent) throw new UserError(`there is no agent "${name}". Choose from ${AGENT_NAMES.join(', ')}.`, EXIT.usage);
  return agent;
}

/** The agent whose sandbox marker is set. */
export function markedAgent(): Agent | undefined {
  return AGENTS.find((agent) => agent.sandboxVariables.some(isSet) || agent.hasOwnMarker?.(process.env));
}

export function runningAgent(): Agent | undefined {
  return markedAgent() ?? AGENTS.find((agent) => agent.shellVariables.some(isSet));
}

export function hasAgentSign(): boolean {
  return AGENT_VARIABLES.some(isSet) || markedAgent() !== undefined;
}
