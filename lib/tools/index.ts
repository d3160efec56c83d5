import { ghTool } from './gh.js';
import { gitTool } from './git.js';
import { npmTool } from './npm/index.js';
import { testRunners } from './test-runners.js';
import type { Cache, Tool } from './types.js';

export const TOOLS: readonly Tool[] = [gitTool, npmTool, ghTool, testRunners];

export function findKnownTool(name: string): Tool | undefined {
  return TOOLS.find(({ names }) => names.includes(name));
}

export function findCache(path: string): Cache | undefined {
  return TOOLS.flatMap(({ caches = [] }) => caches).find((cache) => cache.path.test(path));
}
