import type { Capability } from './needs.js';
import type { Situation } from './types.js';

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

/** How an agent's events are read and answered. */
export interface HookEvents {
  /** Undefined for an event that is none of rw's business, or is another agent's. `mayMatter` is a quick look at the output. */
  read(input: HookInput, situation: Situation, mayMatter: (output: string) => boolean): Promise<HookEvent | undefined>;
  tellModel(text: string, input: HookInput): object;
  /** Missing where the agent cannot show a message at the end of a turn. */
  tellPerson?(text: string): object;
}
