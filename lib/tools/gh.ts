import type { Tool } from './types.js';

export const ghTool: Tool = { names: ['gh'], isWrapped: true, needsNetwork: () => true, guesses: () => ['network'] };
