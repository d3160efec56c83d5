import type { Tool } from './types.js';

export const gradleTool: Tool = {
  names: ['gradle', 'gradlew'],
  isWrapped: false,
  caches: [
    {
      path: /\/\.gradle(\/|$)/,
      cure: `GRADLE_USER_HOME="$PWD/.cache/gradle" keeps Gradle's files in the project, and leaves out ~/.gradle/gradle.properties`,
    },
  ],
  cacheFailure: /libnative-platform|Could not initialize native services/,
  registry: {
    failure: /Could not (GET|HEAD) '/,
    find: (output) => /Could not (?:GET|HEAD) '([^']+)/.exec(output)?.[1],
  },
};
