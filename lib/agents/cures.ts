import type { Need } from './needs.js';
import type { SettingChange } from './settings-text.js';

/** A way for one command to get more. `text` completes "rerun with …". */
export interface Way {
  text: string;
  liftsEverything?: boolean;
}

/** A need with what only rw itself can add to it. No recorded denial has these fields. */
export interface GrantNeed extends Need {
  /** The folder comes from the user's own settings or a tool's default, and not from a sandbox. */
  isKnown?: boolean;
  /** In place of a cache's folder: the variables that move it, each with its path in the project. */
  variables?: Record<string, string>;
}

export const ACCESS_KINDS = ['host', 'network', 'ports', 'write', 'read', 'git', 'project', 'variable'] as const;

/** What a setting really opens, which may be more than was needed: for one host, Codex opens the whole network. */
export interface Access {
  kind: (typeof ACCESS_KINDS)[number];
  /** The host, the folder or the variable. */
  value?: string;
  /** A folder that is neither a known tool's cache nor a tool's own, and so needs the user's explicit choice. */
  isUnusual?: boolean;
  /** For variables: the checkout that their folders are in. */
  project?: string;
  /** For a git directory that is open already: the hooks and configuration that have appeared in it since. */
  unguarded?: string[];
}

/** A change without a `need` serves them all. `copyOf` is the setting that it carries over to another place. */
export type GrantChange = SettingChange & { need?: Need; copyOf?: SettingChange };

/** A lasting change to an agent's settings. */
export interface Grant {
  /** Relative to the project, or absolute. */
  file: string;
  /** Empty where rw cannot write the file itself. */
  changes: GrantChange[];
  /** What each need gets. One that the settings allow already is not here. */
  opens: Map<GrantNeed, Access>;
  /** The same in words, for the advice. */
  steps: string[];
  /** What the user should know before a yes. */
  remarks: string[];
  /** The needs that get nothing, and why. */
  refusals: Map<Need, string>;
  /** Folders that are granted for writing. A Linux sandbox passes over one that does not exist. */
  folders: string[];
  /** The file is one person's, or names paths that only this machine has. */
  staysOutOfGit: boolean;
  /** This is a linked worktree, and the agent reads no other checkout's settings. */
  isPerWorktree?: boolean;
  /** Its hosts are reached through a proxy, which a tool has to use. */
  hasProxy?: boolean;
}

/** Settings that an earlier rw wrote, and that break something. */
export interface Repair {
  file: string;
  changes: SettingChange[];
  problem: string;
  remarks: string[];
}

/** How to start the agent's sandbox from the command line. What is to run in it follows each of the two commands. */
export interface Trial {
  command: string[];
  /** With no settings at all. Where this fails too, the settings are not to blame. */
  control: string[];
  /** The variable that names the agent's own folder, and the files that a stand-in for that folder needs. */
  homeVariable: string;
  files: Record<string, string>;
}

/** What lifts a denial in the configuration at hand, and nothing that it rules out. */
export interface Cures {
  /** The narrowest first. None where the session cannot ask. */
  once(needs: readonly Need[]): Way[];
  forGood(needs: readonly GrantNeed[], choices?: { hostsOnly?: boolean }): Grant;
  /** What rw or a release needs here, and is known to be denied before anything has failed. */
  foreseen?: { need: GrantNeed; why: string }[];
  /** Its settings have no sandbox on. */
  isOff?: boolean;
  repairs?: Repair[];
  trial?(): Trial;
  /** For a project that it will ask the user to trust: the cures as they are from then on. */
  onceTrusted?(): Promise<Cures>;
  /** These are such cures, and are not in force yet. */
  awaitsTrust?: boolean;
  /** Whether a connection to this host would make the agent ask its user. A probe must not. */
  wouldAskAbout?(host: string): boolean;
  /** Whether anyone is there to be asked about a host. Undefined where that is not known. */
  isAttended?(): boolean | undefined;
  /** A network setting that rw cannot read, and that may be a no. */
  unknownNetworkKey?: string;
  /** The hosts that the user has ruled out. */
  denyList?: string[];
}
