import type { Capability } from '../agents/needs.js';
import type { Endpoint } from '../gate/network/types.js';
import type { Starter } from '../gate/run.js';
import type { Repository } from '../git/repository.js';
import type { Additions, Command } from '../process/launch.js';
import type { Downloader } from './download.js';

/** How to keep a cache in the project, where a sandbox may write. */
export interface InProject {
  /** Its folder below the project's .cache. */
  name: string;
  cure: string;
  /** What the cure sets, each to a path that is relative to the project. */
  variables: Record<string, string>;
}

/** A folder that a tool fills with what it downloads or builds. */
export interface Cache extends InProject {
  /** Matches any path in it. */
  path: RegExp;
  /** It is needed with no network too. */
  isForBuilds?: boolean;
}

/** How a tool that is not wrapped is known by its output. */
export interface Registry {
  /** Output that is this tool's, failing to get there. */
  failure: RegExp;
  /** Its URL, where the error leaves that out. `ask` runs a program that no project supplies, away from the project, and gives what that printed. */
  find?(output: string, project: string, ask: (program: string, ...args: string[]) => string): string | undefined;
}

export interface Requirements {
  registries: Endpoint[];
  cache?: { folder: string; cure?: string };
}

/** What rw knows about one program, or about a family that behaves alike. */
export interface Tool {
  names: string[];
  /** Whether `rw setup` puts a wrapper in front of it. */
  isWrapped: boolean;
  /** How a command line begins, in whole words, when it needs nothing that a sandbox denies. It is not watched. */
  onlyReads?(name: string): string[];
  caches?: Cache[];
  registry?: Registry;
  /** Output which shows that it is this tool that could not write, where it names no path. */
  cacheFailure?: RegExp;
  /** The repository that a command works on, where that need not be the current folder's. */
  repositoryOf?(args: string[]): Repository | undefined;
  /** Whether this command line goes to a registry or a forge, and so could be left to the user with `rw defer`. */
  needsNetwork?(command: Command): boolean;
  /** Whether it publishes, withdraws or otherwise changes something there. */
  changesRegistry?(command: Command): boolean;
  /** What to probe when it has failed in a sandbox and its output could not be read, as on a terminal. */
  guesses?(command: Command): Capability[];
  /** The hosts that such a command is for, and the cache that it will write to. They are probed before it runs. */
  requirements?(command: Command, starter: Starter): Promise<Requirements>;
  /** What stops its retries, once a registry is known to be cut off. */
  failFast?(command: Command, areAllCutOff: boolean, starter: Starter): Promise<Additions>;
  /** Output which shows that it got as far as a script of the project's, so that the registry is not why it failed. */
  scriptFailure?: RegExp;
  /** Output which shows that its cache is too old or lacks something, where it does not say that the registry was blocked. */
  cacheMiss?: RegExp;
  /** Whether this command line is an install for which rw can download. */
  isInstall?(command: Command): boolean;
  downloader?(): Promise<Downloader>;
}
