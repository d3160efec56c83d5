import { join } from 'node:path';
import { readSmallText } from '../gate/read.js';
import { inProject, UNPACKED } from './in-project.js';
import type { Cache, Tool } from './types.js';

export const BUN_CACHE: Cache = {
  path: /\/\.bun(\/install|$)/,
  ...inProject("Bun's cache", 'bun', { BUN_INSTALL_CACHE_DIR: UNPACKED, BUN_TMPDIR: '' }),
};

export const bunTool: Tool = {
  names: ['bun', 'bunx'],
  isWrapped: false,
  onlyReads: () => ['-v'],
  caches: [BUN_CACHE],
  cacheFailure: /BUN_TMPDIR|bun is unable to write/,
  registry: {
    failure: /downloading (package manifest|tarball)/,
    find: (_, project, ask) =>
      ['bunfig.toml', '.npmrc']
        .map((name) => /^\s*registry\s*=.*?(https?:[^\s"']+)/im.exec(readSmallText(join(project, name)) ?? '')?.[1])
        .find(Boolean) ?? ask('npm', 'config', 'get', 'registry'),
  },
};
