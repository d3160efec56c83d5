import { EXIT, UserError } from '../base/errors.js';
import { AGENTS } from './list.js';
import type { Agent } from './types.js';

export { AGENTS };
export const AGENT_NAMES: readonly string[] = AGENTS.map(({ name }) => name);

/** Set inside sandbox-runtime, which Claude Code, VS Code and others embed. */
const SHARED_MARKER = 'SANDBOX_RUNTIME';

/** Every variable that is a sign of some agent. The shell files get this list when they are installed. */
export const AGENT_VARIABLES: readonly string[] = [
  ...AGENTS.flatMap((agent) => [...agent.shellVariables, ...agent.sandboxVariables]),
  SHARED_MARKER,
  'AI_AGENT',
];

const isSet = (name: string): boolean => Boolean(process.env[name]);
const isMarked = (agent: Agent): boolean =>
  agent.sandboxVariables.some(isSet) || Boolean(agent.hasOwnMarker?.(process.env));

/** Each holds settings and hooks, which run outside the sandbox. A variable may be set in some shells only. */
export const agentHomes = (): string[] => AGENTS.flatMap((agent) => [agent.home(process.env), agent.home({})]);

export function findAgent(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

export function requireAgent(name: string): Agent {
  const agent = findAgent(name.toLowerCase());
  if (!agent) throw new UserError(`there is no agent "${name}". Choose from ${AGENT_NAMES.join(', ')}.`, EXIT.usage);
  return agent;
}

export const hasSandboxMarker = (): boolean => isSet(SHARED_MARKER) || AGENTS.some(isMarked);

export function runningAgent(): Agent | undefined {
  return AGENTS.find(isMarked) ?? AGENTS.find((agent) => agent.shellVariables.some(isSet));
}

export function hasAgentSign(): boolean {
  return AGENT_VARIABLES.some(isSet) || hasSandboxMarker();
}
