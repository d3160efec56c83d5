import type { Tool } from '../types.js';
import { registryUseOf } from './verbs.js';

export const npmTool: Tool = {
  names: ['npm', 'npx', 'pnpm', 'yarn'],
  isWrapped: true,
  caches: [
    { path: /\/(\.npm|_cacache)(\/|$)/, cure: "npm_config_cache=.cache/npm keeps npm's cache in the project" },
    {
      path: /\/(share|Library|\.cache|Caches)\/pnpm(\/|$)/,
      cure: "--store-dir .cache/pnpm keeps pnpm's store in the project",
    },
    { path: /\/(\.cache|Caches)\/yarn/i, cure: "YARN_CACHE_FOLDER=.cache/yarn keeps yarn's cache in the project" },
  ],
  needsNetwork: (command) => registryUseOf(command) !== undefined,
  requirements: async (...given) => (await import('./registries.js')).requirementsOf(...given),
  failFast: async (...given) => (await import('./fail-fast.js')).failFast(...given),
  scriptFailure: /npm (error|ERR!) (command failed|Lifecycle script)|ELIFECYCLE|error Command failed/,
};
