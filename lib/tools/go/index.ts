import { inProject } from '../in-project.js';
import type { Cache, Tool } from '../types.js';

export const GO_CACHE: Cache = {
  path: /\/go-build(\/|$)|\/go(\/pkg\/(mod|sumdb)\b|$)/,
  ...inProject("go's caches", 'go', { GOCACHE: '/build', GOMODCACHE: '/mod', GOPATH: '' }),
};

export const goTool: Tool = {
  names: ['go'],
  isWrapped: false,
  onlyReads: () => ['version', 'help', 'env'],
  caches: [GO_CACHE],
  registry: { failure: /\/@v\/\S+": / },
};
