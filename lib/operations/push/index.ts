import { parseGitUrl } from '../../git/url.js';
import type { Operation } from '../types.js';
import { pushKind, rebaseCure, type PushEntry } from './entry.js';

export const pushOperation: Operation<PushEntry> = {
  ...pushKind,
  words: { done: 'pushed', notDone: 'NOT pushed', now: 'to push now' },
  isRepeatable: true,
  sharesQuestion: true,
  cureFor(entry, reason) {
    const name = /(?:^|, )(\S+) \[rejected\] \((?:fetch first|non-fast-forward|stale info)\)/.exec(reason)?.[1];
    return name && rebaseCure(entry, name);
  },
  hostOf({ url }) {
    const parsed = parseGitUrl(url);
    return parsed?.protocol === 'file' ? undefined : parsed?.host;
  },
  json: ({ url, updates }) => ({ url, refs: updates.map(({ destination, oid }) => ({ ref: destination, oid })) }),
  capture: (call) => (call.isPush ? import('./capture/index.js') : undefined),
  open: async (context) => (await import('./replay/index.js')).Pusher.open(context),
};
