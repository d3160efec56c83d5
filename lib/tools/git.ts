import { invokedRepository, parseInvocation } from '../git/invocation.js';
import type { Tool } from './types.js';

const CONTACTS_A_REMOTE = /^(fetch|pull|clone|ls-remote|submodule|lfs)$/;
const WRITES_NO_GIT_DIR = /^(clone|ls-remote|init|clean|apply|push)$/;

export const gitTool: Tool = {
  names: ['git'],
  isWrapped: true,
  repositoryOf: (args) => invokedRepository(parseInvocation(args)),
  guesses({ args }) {
    const { verb } = parseInvocation(args);
    return [
      ...(CONTACTS_A_REMOTE.test(verb) ? ['network' as const] : []),
      ...(WRITES_NO_GIT_DIR.test(verb) ? [] : ['git-write' as const]),
    ];
  },
};
