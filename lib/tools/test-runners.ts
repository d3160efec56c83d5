import type { Tool } from './types.js';

export const testRunners: Tool = {
  names: ['jest', 'vitest', 'mocha', 'pytest'],
  isWrapped: true,
  onlyReads: () => ['-h'],
};
