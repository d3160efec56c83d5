import type { Tool } from './types.js';

export const cargoTool: Tool = {
  names: ['cargo'],
  isWrapped: false,
  caches: [
    {
      path: /\/\.cargo(\/(registry|git|\.package-cache|\.global-cache)|$)/,
      cure: `CARGO_HOME="$PWD/.cache/cargo" keeps cargo's downloads in the project, and leaves out ~/.cargo/config.toml`,
    },
  ],
  registry: {
    failure: /as a dependency of package|failed to download from `|spurious network error/,
    find: (output) => /failed to (?:download from|fetch) `([^`]+)/.exec(output)?.[1],
  },
};
