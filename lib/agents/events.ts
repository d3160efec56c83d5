import type { Capability } from './needs.js';
import type { Situation } from './types.js';

export type SandboxState = 'yes' | 'no' | 'unknown';

/** What an agent's own report or its settings say about the sandbox of one command. */
export interface Confinement {
  /** False for a command that ran outside, and undefined where that cannot be known. */
  isSandboxed: boolean | undefined;
  denies: Capability[];
  /** What it denies unless the command has asked for more, where the hook is not told. */
  mayDeny?: Capability[];
  /** The only way out of its sandbox is a proxy. */
  hasProxy?: boolean;
  /** It masks protected names in the project with placeholders. */
  hasPlaceholders?: boolean;
  /** False where nobody is there to approve anything. */
  canAsk?: boolean;
}

/** What an agent tells a hook after a shell command. All text in it comes from inside the sandbox. */
export interface CommandEvent extends Confinement {
  type: 'command';
  command?: string;
  cwd: string;
  output: string;
  /** The part of the output that the model gets. */
  shown: string;
  /** The output is longer than even the hook is told. */
  isCut?: boolean;
  /** Undefined where the agent does not say. */
  hasFailed: boolean | undefined;
  exitCode?: number;
  hasTimedOut?: boolean;
  /** Where a command that goes on in the background writes. */
  logFile?: string;
  /** The hosts that it reports having blocked. `refusal` is set where that was someone's decision. */
  blockedHosts?: { host: string; refusal?: 'host-refused' | 'host-denied' }[];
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

/** A quick look at a command, before anything is loaded for it. */
export type MayMatter = (output: string, call?: Pick<CommandEvent, 'command' | 'cwd' | 'hasFailed'>) => boolean;

/** How an agent's events are read and answered. */
export interface HookEvents {
  /** The variable in which it names the folder that it was started in. */
  projectVariable?: string;
  /** Whether this event comes from another agent, which loads the same file. */
  isForeign?(input: HookInput): boolean;
  /** Writes down what a later replay must know of this event. */
  keep?(input: HookInput): Promise<void>;
  /** Undefined for an event that rw does not handle, or that another agent sent. */
  read(input: HookInput, situation: Situation, mayMatter: MayMatter): Promise<HookEvent | undefined>;
  /** Whether the session's commands run in a sandbox at all. `input` is any of its events. */
  sandboxState?(input: HookInput, situation: Situation): Promise<SandboxState>;
  tellModel(text: string, input: HookInput): object;
  /** Missing where the agent cannot show a message at the end of a turn. */
  tellPerson?(text: string): object;
}
