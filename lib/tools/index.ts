import { bunTool } from './bun.js';
import { cargoTool } from './cargo/index.js';
import { ghTool } from './gh.js';
import { gitTool } from './git.js';
import { goTool } from './go/index.js';
import { gradleTool } from './gradle/index.js';
import { npmTool } from './npm/index.js';
import { playwrightTool } from './playwright/index.js';
import { pipTool, uvTool } from './python/index.js';
import { testRunners } from './test-runners.js';
import type { Cache, Tool } from './types.js';

export const TOOLS: readonly Tool[] = [
  gitTool,
  npmTool,
  ghTool,
  testRunners,
  playwrightTool,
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
