import { invokedRepository, parseInvocation } from '../git/invocation.js';
import type { Tool } from './types.js';

export const gitTool: Tool = {
  names: ['git'],
  isWrapped: true,
  speaksOnStderr: true,
  repositoryOf: (args) => invokedRepository(parseInvocation(args)),
};
