import { inProject } from '../in-project.js';
import type { Cache } from '../types.js';

export const NPM_CACHE: Cache = {
  path: /\/(\.npm|_cacache)(\/|$)/,
  ...inProject("npm's cache", 'npm', { npm_config_cache: '' }),
};

export const PNPM_CACHE: Cache = {
  path: /\/(share|Library|\.cache|Caches)\/pnpm(\/|$)/,
  // The second name is that of pnpm 11 and later.
  ...inProject("pnpm's store", 'pnpm', { npm_config_store_dir: '', pnpm_config_store_dir: '' }),
};

export const YARN_1_CACHE: Cache = {
  path: /\/(\.cache|Caches)\/yarn/i,
  ...inProject("Yarn's cache", 'yarn', { YARN_CACHE_FOLDER: '' }),
};

export const YARN_BERRY_CACHE: Cache = {
  path: /\/\.?yarn\/berry(\/|$)/,
  ...inProject("Yarn's cache", 'yarn-berry', { YARN_GLOBAL_FOLDER: '' }),
};
