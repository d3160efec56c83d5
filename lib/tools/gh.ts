import type { Tool } from './types.js';

export const ghTool: Tool = {
  names: ['gh'],
  isWrapped: true,
  onlyReads: () => ['help', 'version', 'completion', 'config get'],
  needsNetwork: () => true,
  guesses: () => ['network'],
};
