// The words in which each agent's folder describes its settings.

import type { SettingChange } from '../settings/change.js';

export const ACCESS_KINDS = [
  ...(['host', 'network', 'ports', 'write', 'read', 'git', 'project'] as const),
  // A tool's cache, which the wrappers keep in the project.
  'cache',
  // A path in an open git directory that stays read-only.
  'shut',
  // Some other key that lets a command out, which rw never sets.
  'setting',
  // Only in the records of the first releases, which moved a cache by a variable in the agent's settings.
  'variable',
] as const;

/** One thing that a sandbox may do. */
export interface Access {
  kind: (typeof ACCESS_KINDS)[number];
  /** The host, the folder, the cache or the key. */
  value?: string;
  /** For what is allowed already: where a person finds the setting. */
  place?: string;
}

/** The options of `rw grant` that decide how an agent gets something. */
export interface Choices {
  hostsOnly?: boolean;
  everyProject?: boolean;
}

/** A change without an `access` serves them all. `copyOf` is the setting that it carries over to another key. */
export type GrantChange = SettingChange & { file: string; access?: Access; copyOf?: SettingChange };

/** How to start the agent's sandbox from the command line. What is to run in it follows each of the two commands. */
export interface Trial {
  command: string[];
  /** With no settings at all. Where this fails too, the settings are not to blame. */
  control: string[];
  /** The variable that names the agent's own folder, and the files that a stand-in for that folder needs. */
  homeVariable: string;
  files: Record<string, string>;
  /** Set in the sandbox for as long as a list of hosts is enforced. */
  proxyVariable: string;
}
