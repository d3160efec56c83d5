import type { Tool } from './types.js';

export const pipTool: Tool = {
  names: ['pip', 'pip3'],
  isWrapped: false,
  caches: [
    { path: /\/(\.cache|Caches)\/pip(\/|$)/, cure: "PIP_CACHE_DIR=.cache/pip keeps pip's cache in the project" },
  ],
  registry: {
    failure: /Retrying \(Retry\(|No matching distribution found/,
    // It prints any index but the default, and its help has that.
    find: (output, _, ask) =>
      /Looking in indexes: (\S+)/.exec(output)?.[1] ??
      /Package\s+Index\s+\(default\s+([^)]+)/.exec(ask('pip3', 'download', '--help'))?.[1]?.replace(/\s/g, ''),
  },
};

export const uvTool: Tool = {
  names: ['uv', 'uvx'],
  isWrapped: false,
  caches: [{ path: /\/(\.cache|Caches)\/uv(\/|$)/, cure: "UV_CACHE_DIR=.cache/uv keeps uv's cache in the project" }],
  registry: { failure: /Failed to fetch: `/, find: (output) => /Failed to fetch: `([^`]+)/.exec(output)?.[1] },
};
