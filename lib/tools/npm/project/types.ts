import type { ToolSetting } from '../../project/settings.js';
import type { Survey } from '../../project/survey.js';
import type { KnownCache } from '../../project/types.js';

/** A package manager's settings in one folder: the project's and the user's together. */
export interface Configuration {
  registry: ToolSetting | undefined;
  /** The registries of single scopes, such as `@team`, the one that counts first. */
  scoped: [scope: string, registry: ToolSetting][];
  /** Where the project's own files put the cache. */
  movedCache?: ToolSetting;
  /** The registries that its own files, and not an .npmrc, have a token for. Undefined stands for the main one. */
  logins?: (string | undefined)[];
}

export interface Locked {
  /** Keys that start with a package's name. */
  packages: string[];
  urls: ToolSetting[];
}

export interface Manager {
  name: string;
  /** Its name in the `packageManager` field. */
  program: string;
  lockfiles: string[];
  /** It fetches from the configured registry what the lockfile has under the default one. */
  replacesDefaultHost?: boolean;
  caches(): Promise<KnownCache[]>;
  configuration(survey: Survey, folder: string): Promise<Configuration>;
  readLockfile(survey: Survey, path: string): Promise<Locked>;
  /** Where that is not npm's. */
  defaultRegistry?(): Promise<ToolSetting | undefined>;
}
