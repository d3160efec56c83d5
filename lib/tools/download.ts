// A package manager's half of a download. The other half, in `operations/download/`, knows no manager.

import type { Approval } from '../gate/approval.js';
import type { Starter } from '../gate/run.js';
import type { Additions, Command } from '../process/launch.js';
import type { Requirements } from './types.js';

/** Far above the few thousand of a large monorepo. */
export const PACKAGE_LIMIT = 20_000;

export interface Package {
  name: string;
  version: string;
  integrity?: string;
  /** Where the lockfile has it from, if that is not its registry. */
  host?: string;
  /** The lockfile does not show it at the usual address, so the registry has to say where it is. */
  needsLookup?: boolean;
  /** It is for another system. pnpm needs its metadata all the same. */
  isForOthers?: boolean;
}

/** What no lockfile settles. `key` is what the project calls it. */
export interface Wanted {
  key: string;
  name: string;
  range: string;
  /** pnpm asks the registry for more about such a one. */
  isOptional?: boolean;
}

/** What an install needs, as data. */
export interface Download {
  tool: string;
  /** Of the tool, where its cache differs from one to the next. */
  major?: number;
  /** The URL for each scope, and under the empty string for the rest. */
  registries: Record<string, string>;
  packages: Package[];
  /** A list for each workspace, which is resolved by itself. */
  wanted: Wanted[][];
  /** Each dependency that comes from no registry. */
  leftOut: string[];
  /** Scopes whose registry is not the user's. Their names must not be looked up at the default one in its place. */
  shutScopes?: string[];
}

export const rangeOf = ({ name, range, isOptional }: Wanted): string => `${name}@${range}${isOptional ? '?' : ''}`;

export interface Lending {
  /** The one that the command would use by itself. */
  cache: Requirements['cache'];
  /** Those of its registries that are cut off. */
  hosts: string[];
  /** What downloads have lately settled, by `rangeOf`. Undefined if there has never been one here. */
  downloaded: string[] | undefined;
}

export interface Fetching {
  approval: Approval;
  /** An empty folder of rw's own. */
  folder: string;
  env: NodeJS.ProcessEnv;
  onProgress(text: string): void;
}

export interface Downloader {
  /** In the sandbox, before the command: what lets it work from the user's cache, which it cannot write to. */
  lend(command: Command, lending: Lending): Promise<Additions['env']>;
  /** In the sandbox, after it has failed with `output`. `folder` is the project's top. Throws a UserError. */
  request(command: Command, output: string, starter: Starter): Promise<{ folder: string; download: Download }>;
  /** Outside: the same, with what the user's own settings do not name moved to `leftOut`. It contacts nothing. */
  restrict(download: Download): Promise<Download>;
  /** The packages that a project has. `read` gives the text of a file in its top folder. */
  namesIn(tool: string, read: (file: string) => Promise<string>): Promise<Set<string>>;
  /** Fills the user's cache. Resolves to what more it has left out, or throws a FetchError. */
  fetch(download: Download, fetching: Fetching): Promise<string[]>;
}

/** `lines` are the tool's own, or the registry's. */
export class FetchError extends Error {
  constructor(readonly lines: string[]) {
    super(lines.slice(0, 3).join('; ').slice(0, 500).replace(/\.$/, ''));
  }
}
