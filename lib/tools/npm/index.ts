import { join } from 'node:path';
import { lineage } from '../../base/paths.js';
import { exists } from '../../gate/look.js';
import { proxyFor } from '../../gate/network/proxy.js';
import type { Starter } from '../../gate/run.js';
import type { Additions, Command } from '../../process/launch.js';
import type { Tool } from '../types.js';
import { NPM_CACHE, PNPM_CACHE, YARN_1_CACHE, YARN_BERRY_CACHE } from './caches.js';
import { query } from './query.js';
import { changesRegistry, isLocalInstall, registryUseOf } from './verbs.js';

const NO_RETRIES = { npm_config_fetch_retries: '0', pnpm_config_fetch_retries: '0', YARN_HTTP_RETRY: '0' };

/** What makes a package manager fail at once, or succeed from its cache, where the registry is known to be cut off. */
async function failFast(command: Command, areAllCutOff: boolean, starter: Starter): Promise<Additions> {
  const { tool, program } = command;
  // A lockfile may name other hosts than the registry, which a proxy may allow.
  const mayReachOthers =
    proxyFor('', 'https') !== undefined && lineage(process.cwd()).some((folder) => exists(join(folder, 'yarn.lock')));
  const mayGoOffline = areAllCutOff && !mayReachOthers && registryUseOf(command) === 'install';
  // Yarn 1 has no setting for its retries.
  const isYarn1 =
    tool === 'yarn' && mayGoOffline && (await query([program, '--version'], starter)).stdout.startsWith('1.');
  return { edits: isYarn1 ? [{ at: command.args.length, insert: ['--offline'] }] : [], env: NO_RETRIES };
}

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
  failFast,
  cacheMiss:
    /code ETARGET|No matching version found|in package mirror|in offline mode|is not in the cache|ERR_PNPM_\w*(OFFLINE|UNEXPECTED_STORE|STORE_INDEX|FROZEN_STORE|SQLITE)|ENOENT.*mkdir '.*\/pnpm\b/,
  isInstall: isLocalInstall,
  downloader: async () => (await import('./download/index.js')).npmDownloader,
  scriptFailure: /npm (error|ERR!) (command failed|Lifecycle script)|ELIFECYCLE|error Command failed/,
};
