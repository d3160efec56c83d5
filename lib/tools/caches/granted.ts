// Which caches the wrappers keep in the project. It lies with the user, and is edited like an agent's settings.

import { join } from 'node:path';
import * as v from 'valibot';
import { unique } from '../../base/lists.js';
import { configDir } from '../../base/paths.js';
import { FORMAT_VERSION, readStored, Version } from '../../user/stored.js';
import { TOOLS } from '../index.js';
import { npmTool } from '../npm/index.js';

/** For each common git directory and agent, the names of the caches. */
const Granted = v.object({
  version: Version,
  repositories: v.optional(v.record(v.string(), v.record(v.string(), v.array(v.string()))), {}),
});

export const cachesFile = (): string => join(configDir(), 'caches.json');
export const EMPTY_CACHES_FILE = `{\n  "version": ${FORMAT_VERSION}\n}\n`;
export const cachesKey = (commonDir: string, agent: string): string[] => ['repositories', commonDir, agent];

const readAll = (): v.InferOutput<typeof Granted>['repositories'] =>
  readStored(Granted, cachesFile())?.repositories ?? {};

export const grantedCaches = (commonDir: string, agent: string): string[] => readAll()[commonDir]?.[agent] ?? [];

/** The programs that use a cache. A package's script starts the project's own Playwright, past any wrapper. */
export function usersOf(cache: string): string[] {
  const own = TOOLS.filter(({ caches }) => caches?.some(({ name }) => name === cache)).flatMap(({ names }) => names);
  return cache === 'playwright' ? [...own, ...npmTool.names] : own;
}

export const programsWithCaches = (): string[] =>
  unique(Object.values(readAll()).flatMap((agents) => Object.values(agents).flat().flatMap(usersOf)));
