import { parseInvocation } from '../../git/invocation.js';
import { hostOfUrl } from '../../git/target.js';
import type { Call, Operation } from '../types.js';
import { fetchKind, type FetchEntry } from './entry.js';

function isFetch({ tool, args }: Call): boolean {
  const { verb, args: rest } = parseInvocation(args);
  return (
    tool === 'git' &&
    (verb === 'fetch' || verb === 'pull' || (/^(remote|submodule)$/.test(verb) && rest.includes('update')))
  );
}

/** A blocked fetch asks for a copy of the remote, which `rw fetch` later reads from inside the sandbox. */
export const fetchOperation: Operation<FetchEntry> = {
  ...fetchKind,
  words: { done: 'fetched', notDone: 'NOT fetched', now: 'for this command' },
  isRepeatable: true,
  sharesQuestion: false,
  isRequest: true,
  hostOf: ({ url }) => hostOfUrl(url),
  capture: (call) => (isFetch(call) ? import('./capture/index.js') : undefined),
  open: async (context) => (await import('./replay/index.js')).openFetches(context),
};
