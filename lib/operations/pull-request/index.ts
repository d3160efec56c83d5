import type { Call, Operation } from '../types.js';
import { pullRequestKind, type PullRequestEntry } from './entry.js';

function isCreation({ tool, args }: Call): boolean {
  const words = args.filter((word, index) => !word.startsWith('-') && !/^(-R|--repo)$/.test(args[index - 1] ?? ''));
  return tool === 'gh' && words[0] === 'pr' && /^(create|new)$/.test(words[1] ?? '');
}

export const pullRequestOperation: Operation<PullRequestEntry> = {
  ...pullRequestKind,
  words: { done: 'opened', notDone: 'NOT opened', now: 'to open it now' },
  isRepeatable: false,
  sharesQuestion: true,
  capture: (call) => (isCreation(call) ? import('./capture/index.js') : undefined),
  open: async (context) => (await import('./replay/index.js')).openPullRequests(context),
};
