import { bunTool } from './bun.js';
import { cargoTool } from './cargo.js';
import { ghTool } from './gh.js';
import { gitTool } from './git.js';
import { goTool } from './go.js';
import { gradleTool } from './gradle.js';
import { npmTool } from './npm/index.js';
import { pipTool, uvTool } from './python.js';
import { testRunners } from './test-runners.js';
import type { Cache, Tool } from './types.js';

export const TOOLS: readonly Tool[] = [
  gitTool,
  npmTool,
  ghTool,
  testRunners,
  pipTool,
  uvTool,
  cargoTool,
  goTool,
  bunTool,
  gradleTool,
];

export function findKnownTool(name: string): Tool | undefined {
  return TOOLS.find(({ names }) => names.includes(name));
}

export function findCache(path: string): Cache | undefined {
  return TOOLS.flatMap(({ caches = [] }) => caches).find((cache) => cache.path.test(path));
}
