import type { SettingChange } from './settings-text.js';

export const CAPABILITIES = [
  'network',
  'write',
  'git-write',
  'read',
  'listen',
  'unix-socket',
  'ipc',
  'credentials',
] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** An agent's name, or 'unknown'. */
export type SandboxName = string;

/** What kind of thing was denied, where that changes the advice. */
export const DETAILS = [
  'cache',
  'temp',
  'protected',
  'read-only',
  'masked',
  'ssh',
  'ssh-agent',
  'ssh-files',
  'no-ssh-agent',
  'helper',
  'signing',
  'signing-key',
  'gpg-agent',
  'child-output',
  'ignores-proxy',
] as const;
export type Detail = (typeof DETAILS)[number];

/** Something that a command needs, and a sandbox denies. It comes from inside the sandbox, and is not trusted. */
export interface Need {
  capability: Capability;
  resource: string | null;
  detail?: Detail;
  isFolder?: boolean;
}

/** Where an agent is at work. */
export interface Situation {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  /** The top of the repository, or else the current folder. */
  project: string;
  commonDir?: string;
}

/** A way for one command to get more. `text` completes "rerun with …". */
export interface Way {
  text: string;
  liftsEverything?: boolean;
}

/** A lasting change to an agent's settings. */
export interface Grant {
  /** Relative to the project, or absolute. */
  file: string;
  /** Empty where rw cannot write the file itself. */
  changes: SettingChange[];
  /** The same in words, for the advice. */
  steps: string[];
  /** What else it opens. */
  remarks: string[];
  /** The needs that get nothing, and why. */
  refusals: string[];
  /** Folders that are granted for writing. A Linux sandbox passes over one that does not exist. */
  folders: string[];
}

/** What lifts a denial in the configuration at hand, and nothing that it rules out. */
export interface Cures {
  /** The narrowest first. None where the session cannot ask. */
  once(needs: readonly Need[]): Way[];
  forGood(needs: readonly Need[], choices?: { hostsOnly?: boolean }): Grant;
  /** What a release needs here, and is known to be denied before anything has failed. */
  foreseen?: Need[];
  /** Whether a connection to this host would make the agent ask its user. A probe must not. */
  wouldAskAbout?(host: string): boolean;
  /** The hosts that the user has ruled out. */
  denyList?: string[];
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

/** What an agent tells a hook after a shell command. All text in it comes from inside the sandbox. */
export interface CommandEvent {
  type: 'command';
  cwd: string;
  output: string;
  /** The part of the output that the model gets. */
  shown: string;
  /** The output is longer than even the hook is told. */
  isCut?: boolean;
  hasFailed: boolean;
  /** False for an escalated command, and undefined where that cannot be known. */
  isSandboxed: boolean | undefined;
  /** What its settings or its session say that it denied this command. */
  denies: Capability[];
  /** The only way out of its sandbox is a proxy. */
  hasProxy?: boolean;
  /** The hosts that it reports having blocked. `refusal` is set where that was someone's decision. */
  blockedHosts?: { host: string; refusal?: string }[];
  durationMs?: number;
}

export type HookEvent = CommandEvent | { type: 'turn-end'; cwd: string };

/** The fields that rw reads of a hook's input. Each agent sends only some. */
export interface HookInput {
  hook_event_name?: string;
  cwd?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: Record<string, unknown>;
  [field: string]: unknown;
}

export interface AgentHooks {
  /** In the project. */
  file: string;
  /** What a new file holds. */
  empty?: string;
  /** For each event, the item to add to its list. */
  entries(commands: { hook: string; sessionStart: string }): Record<string, object>;
  /** Undefined for an event that is none of rw's business, or is another agent's. `mayMatter` is a quick look at the output. */
  read(input: HookInput, situation: Situation, mayMatter: (output: string) => boolean): Promise<HookEvent | undefined>;
  tellModel(text: string, input: HookInput): object;
  /** Missing where the agent cannot show a message at the end of a turn. */
  tellPerson?(text: string): object;
}
