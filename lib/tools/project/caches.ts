import { join } from 'node:path';
import type { Cache } from '../types.js';
import type { ToolFolder } from './settings.js';
import type { KnownCache } from './types.js';

interface Parts {
  /** Where only these folders of the place are cache. */
  below?: string[];
  why?: string;
}

/** A list of one, or of none where the cache lies in each project anyway. */
export function knownCache(
  tool: string,
  cache: Cache,
  { folder, source }: ToolFolder,
  parts: Parts = {},
): KnownCache[] {
  if (folder === undefined) return [];
  const { below, why = `${tool}'s cache` } = parts;
  const folders = below?.map((name) => join(folder, name)) ?? [folder];
  return [{ tool, why, source, folders, root: below && folder, cache }];
}
