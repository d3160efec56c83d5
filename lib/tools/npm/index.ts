import type { Tool } from '../types.js';
import { NPM_CACHE, PNPM_CACHE, YARN_1_CACHE, YARN_BERRY_CACHE } from './caches.js';
import { changesRegistry, isLocalInstall, registryUseOf } from './verbs.js';

const READING_COMMANDS = [
  'help',
  'config get',
  'config list',
  'get',
  'prefix',
  'root',
  'bin',
  'ls',
  'list',
  'completion',
];

export const npmTool: Tool = {
  names: ['npm', 'npx', 'pnpm', 'yarn'],
  isWrapped: true,
  // To npx every word is a package to fetch and run.
  onlyReads: (name) => ['-v', '-h', ...(name === 'npx' ? [] : READING_COMMANDS)],
  caches: [NPM_CACHE, PNPM_CACHE, YARN_1_CACHE, YARN_BERRY_CACHE],
  needsNetwork: (command) => registryUseOf(command) !== undefined,
  changesRegistry,
  requirements: async (...given) => (await import('./registries.js')).requirementsOf(...given),
  failFast: async (...given) => (await import('./fail-fast.js')).failFast(...given),
  cacheMiss:
    /code ETARGET|No matching version found|in package mirror|in offline mode|is not in the cache|ERR_PNPM_\w*(OFFLINE|UNEXPECTED_STORE|STORE_INDEX|FROZEN_STORE|SQLITE)|ENOENT.*mkdir '.*\/pnpm\b/,
  isInstall: isLocalInstall,
  downloader: async () => (await import('./download/index.js')).npmDownloader,
  scriptFailure: /npm (error|ERR!) (command failed|Lifecycle script)|ELIFECYCLE|error Command failed/,
};
