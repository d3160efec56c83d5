import { inProject, UNPACKED } from '../in-project.js';
import type { Cache, Tool } from '../types.js';

export const CARGO_CACHE: Cache = {
  path: /\/\.cargo(\/(registry|git|\.package-cache|\.global-cache)|$)/,
  ...inProject("cargo's downloads", 'cargo', { CARGO_HOME: UNPACKED }, ', and leaves out ~/.cargo/config.toml'),
};

export const cargoTool: Tool = {
  names: ['cargo'],
  isWrapped: false,
  onlyReads: () => ['-V', '-h', 'help', 'version'],
  caches: [CARGO_CACHE],
  registry: {
    failure: /as a dependency of package|failed to download from `|spurious network error/,
    find: (output) => /failed to (?:download from|fetch) `([^`]+)/.exec(output)?.[1],
  },
};
