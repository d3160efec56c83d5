import { inProject, UNPACKED } from '../in-project.js';
import type { Cache, Tool } from '../types.js';

export const GRADLE_CACHE: Cache = {
  path: /\/\.gradle(\/|$)/,
  ...inProject(
    "Gradle's files",
    'gradle',
    { GRADLE_USER_HOME: UNPACKED },
    ', and leaves out ~/.gradle/gradle.properties',
  ),
};

export const gradleTool: Tool = {
  names: ['gradle', 'gradlew'],
  isWrapped: false,
  caches: [GRADLE_CACHE],
  cacheFailure: /libnative-platform|Could not initialize native services/,
  registry: {
    failure: /Could not (GET|HEAD) '/,
    find: (output) => /Could not (?:GET|HEAD) '([^']+)/.exec(output)?.[1],
  },
};
