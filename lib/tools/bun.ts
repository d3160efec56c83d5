import { join } from 'node:path';
import { readSmallText } from '../gate/read.js';
import type { Tool } from './types.js';

export const bunTool: Tool = {
  names: ['bun', 'bunx'],
  isWrapped: false,
  caches: [
    {
      path: /\/\.bun(\/install|$)/,
      cure: `BUN_INSTALL_CACHE_DIR="$PWD/.cache/bun" BUN_TMPDIR="$PWD/.cache" keeps bun's cache in the project`,
    },
  ],
  cacheFailure: /BUN_TMPDIR|bun is unable to write/,
  registry: {
    failure: /downloading (package manifest|tarball)/,
    find: (_, project, ask) =>
      ['bunfig.toml', '.npmrc']
        .map((name) => /^\s*registry\s*=.*?(https?:[^\s"']+)/im.exec(readSmallText(join(project, name)) ?? '')?.[1])
        .find(Boolean) ?? ask('npm', 'config', 'get', 'registry'),
  },
};
