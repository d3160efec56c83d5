import { inProject, UNPACKED } from '../in-project.js';
import type { Cache, Tool } from '../types.js';

export const PIP_CACHE: Cache = {
  path: /\/(\.cache|Caches)\/pip(\/|$)/,
  ...inProject("pip's cache", 'pip', { PIP_CACHE_DIR: '' }),
};

export const pipTool: Tool = {
  names: ['pip', 'pip3'],
  isWrapped: false,
  onlyReads: () => ['-V', '-h', 'help', 'list', 'show', 'freeze'],
  caches: [PIP_CACHE],
  registry: {
    failure: /Retrying \(Retry\(|No matching distribution found/,
    // It prints any index but the default, and its help has that.
    find: (output, _, ask) =>
      /Looking in indexes: (\S+)/.exec(output)?.[1] ??
      /Package\s+Index\s+\(default\s+([^)]+)/.exec(ask('pip3', 'download', '--help'))?.[1]?.replace(/\s/g, ''),
  },
};

export const UV_CACHE: Cache = {
  path: /\/(\.cache|Caches)\/uv(\/|$)/,
  isForBuilds: true,
  ...inProject("uv's cache", 'uv', { UV_CACHE_DIR: UNPACKED }),
};

export const uvTool: Tool = {
  names: ['uv', 'uvx'],
  isWrapped: false,
  onlyReads: () => ['-V', '-h', 'help'],
  caches: [UV_CACHE],
  registry: { failure: /Failed to fetch: `/, find: (output) => /Failed to fetch: `([^`]+)/.exec(output)?.[1] },
};
