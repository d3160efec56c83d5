import type { Access, Choices, GrantChange, Trial } from '../access/types.js';
import type { Exclusions } from '../shell/exclusions.js';
import type { Need } from './needs.js';

/** A way for one command to get more. `text` completes "rerun with …". */
export interface Escalation {
  text: string;
  liftsEverything?: boolean;
}

/** An agent's lasting settings in one worktree: what they allow, and how to make them allow more. */
export interface Policy {
  /** As the agent will read them, and without what it allows where nothing is set. */
  allowed: Access[];
  /** What it allows where nothing is set, and a grant may have to spell out. */
  assumed?: Access[];
  /**
   * What a setting would really open for a need, which may be more than `narrowest`. A string says why none helps, and
   * undefined that none is needed. `all` are the needs that come with it.
   */
  opens(narrowest: Access | string, need: Need, all: readonly Need[]): Access | string | undefined;
  changesFor(accesses: readonly Access[]): GrantChange[];
  /** What else the user should know before a yes. */
  remarksOn?(accesses: readonly Access[]): string[];
  /** Whether the setting for this lies in a file that serves every project. */
  servesEveryProject?(access: Access): boolean;
  /** What its sandbox is known to deny, before anything has failed. */
  foreseen?: (Need & { why: string })[];
  /** Hooks and configuration that can be written in a git directory that is open. */
  unguarded?: string[];
  /** Whether a command cannot read this file of rw's. */
  hides?(path: string): boolean;
  /** Its hosts are reached through a proxy, which a tool has to use. */
  hasProxy?: boolean;
  /** It has a list of hosts, or would get one, which opens every host if its proxy is switched off. */
  mayFallOpen?: boolean;
  /** It reaches no host, so it has no use for a cache of downloads. */
  isOffline?: boolean;
  /** rw cannot tell where the settings are, so the user makes the change. */
  isByHand?: boolean;
  /** It reads no other worktree's settings. */
  isPerWorktree?: boolean;
  /** It reads the project's settings only once the user trusts the project in it, and this is the policy from then on. */
  awaitsTrust?: boolean;
  trial?(): Trial;
}

/** How to run one command in an agent's sandbox, with no model. */
export interface BareSandbox extends Pick<Trial, 'homeVariable' | 'files'> {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** In a session, rw's hook puts the wrappers on the PATH. */
  getsWrappersFromHook?: boolean;
  run(line: string): { argv: string[]; input?: string; until?: RegExp };
  outputIn?(stdout: string): string;
}

/** What lifts a denial in the configuration at hand, and nothing that it rules out. */
export interface Cures {
  /** The narrowest first. None where the session cannot ask. */
  once(needs: readonly Need[]): Escalation[];
  forGood(choices: Choices): Policy;
  /** Its settings have no sandbox on. */
  isOff?: boolean;
  /** Why one of its files of settings cannot be read. All else here is then a guess. */
  fault?: string;
  /** Whether a connection to this host would make the agent ask its user. A probe must not. */
  wouldAskAbout?(host: string): boolean;
  /** Behind a proxy that ends a command which asks it for any other host: the hosts that it lets through. */
  onlyHosts?: string[];
  /** Whether anyone is there to be asked about a host. Undefined where that is not known. */
  isAttended?(): boolean | undefined;
  /** A network setting that rw cannot read, and that may be a no. */
  unknownNetworkKey?: string;
  /** The hosts that the user has ruled out. */
  denyList?: string[];
  exclusions?: Exclusions;
  /** Missing where that cannot be done. `folder` is an empty one, for an agent that must not start in the project. */
  bareSandbox?(folder: string): BareSandbox;
}
