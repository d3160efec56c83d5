import type { Cures } from './cures.js';
import type { HookEvents } from './events.js';

/** Where an agent is at work. */
export interface Situation {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  /** The top of the repository, or else the current folder. */
  project: string;
  commonDir?: string;
  gitDir?: string;
}

export interface RuleFile {
  path: string;
  header?: string;
}

export interface Agent {
  name: string;
  title: string;
  /** Set in the agent's shells, sandboxed or not. */
  shellVariables: string[];
  /** Set inside its sandbox. */
  sandboxVariables: string[];
  /** For a marker that does not, by its name alone, belong to this agent. */
  hasOwnMarker?(env: NodeJS.ProcessEnv): boolean;
  /** Its sandbox takes SSH_AUTH_SOCK away. */
  hidesSshAgent?: boolean;
  /** It drops the end of a long output, where advice is, so the wrappers leave a copy for its hook. */
  cutsOutput?: boolean;
  cures(situation: Situation): Promise<Cures>;
  /** The folders that its settings let the sandbox write to, beside the project and the temporary ones. */
  writable?(situation: Situation): Promise<string[]>;
  /** Files that show that it is used: in a project, or for the first of them also in the home folder. */
  signs: string[];
  /** Files that it reads, and that displace none of the team's own. */
  ruleFiles(situation: Situation): Promise<RuleFile[]>;
  /** Where an earlier release may have put its rule. */
  formerRuleFiles?: string[];
  /** How to ask for the network, for the rule. */
  asksForNetwork: string;
  /** What else the rule must say, before anything has failed. */
  ruleNote?: string;
  hooks?: AgentHooks;
  /** What the user must do after `rw agents`. */
  notes: string[];
}

export interface AgentHooks extends HookEvents {
  /** In the project. */
  file: string;
  /** What a new file holds. */
  empty?: string;
  /** For each event, the item to add to its list. */
  entries(commands: { hook: string; sessionStart: string }): Record<string, object>;
}
