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

/** A setting that lifts one capability. */
export type Permission =
  | { key: string[]; type: 'list' }
  /** `opens` says what else comes with it. */
  | { key: string[]; type: 'switch'; opens: string };

export interface Agent {
  name: string;
  title: string;
  /** Set in the agent's shells, sandboxed or not. */
  shellVariables: string[];
  /** Set inside its sandbox. */
  sandboxVariables: string[];
  /** For a marker whose name alone is too common to count. */
  hasOwnMarker?(env: NodeJS.ProcessEnv): boolean;
  /** How one command asks for these capabilities. Completes "rerun with …". */
  askOnce(capabilities: readonly Capability[]): string;
  permissions(platform: NodeJS.Platform): Partial<Record<Capability, Permission>>;
  /** Relative to the worktree, or absolute. */
  settingsFile(): string;
  /** Files in a worktree that show that the agent is used there. */
  signs: string[];
  ruleFiles: { path: string; header?: string; onlyIfPresent?: boolean }[];
  /** Where a SessionStart hook puts the wrappers on the PATH, for an agent that reads no start-up file. */
  sessionHookFile?: string;
  pathNote: string;
}
