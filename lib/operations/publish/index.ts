import { registryUseOf } from '../../tools/npm/verbs.js';
import type { Operation } from '../types.js';
import { publishKind, type PublishEntry } from './entry.js';

export const publishOperation: Operation<PublishEntry> = {
  ...publishKind,
  words: { notDone: 'NOT published', now: 'to publish now' },
  isRepeatable: false,
  sharesQuestion: true,
  capture: (call) => (registryUseOf(call) === 'publish' ? import('./capture/index.js') : undefined),
  open: async (context) => (await import('./replay/index.js')).openPublishes(context),
};
