import type { Tool } from './types.js';

export const goTool: Tool = {
  names: ['go'],
  isWrapped: false,
  caches: [
    {
      path: /\/go-build(\/|$)|\/go(\/pkg\/(mod|sumdb)\b|$)/,
      cure: `GOCACHE="$PWD/.cache/go-build" GOPATH="$PWD/.cache/go" keeps both of Go's caches in the project`,
    },
  ],
  registry: { failure: /\/@v\/\S+": / },
};
