import { inProject, UNPACKED } from '../in-project.js';
import type { Cache, Tool } from '../types.js';

export const GO_BUILD_CACHE: Cache = {
  path: /\/go-build(\/|$)/,
  isForBuilds: true,
  ...inProject("go's build cache", 'go-build', { GOCACHE: '' }),
};

export const GO_MODULES: Cache = {
  path: /\/go(\/pkg\/(mod|sumdb)\b|$)/,
  ...inProject("go's caches", 'go', { GOCACHE: '/build', GOMODCACHE: `${UNPACKED}/pkg/mod`, GOPATH: UNPACKED }),
};

export const goTool: Tool = {
  names: ['go'],
  isWrapped: false,
  onlyReads: () => ['version', 'help', 'env'],
  caches: [GO_BUILD_CACHE, GO_MODULES],
  registry: { failure: /\/@v\/\S+": / },
};
