import { hostOfUrl } from '../../git/target.js';
import type { Operation } from '../types.js';
import { cureFor } from './cures.js';
import { pushKind, type PushEntry } from './entry.js';

export const pushOperation: Operation<PushEntry> = {
  ...pushKind,
  words: { done: 'pushed', notDone: 'NOT pushed', now: 'to push now' },
  isRepeatable: true,
  sharesQuestion: true,
  cureFor,
  hostOf: ({ url }) => hostOfUrl(url),
  json: ({ url, updates }) => ({ url, refs: updates.map(({ destination, oid }) => ({ ref: destination, oid })) }),
  capture: (call) => (call.isPush ? import('./capture/index.js') : undefined),
  open: async (context) => (await import('./replay/index.js')).Pusher.open(context),
};
