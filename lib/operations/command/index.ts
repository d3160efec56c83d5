import type { Operation } from '../types.js';
import { commandKind, type CommandEntry } from './entry.js';

/** `rw defer` queues these; no wrapper does. */
export const commandOperation: Operation<CommandEntry> = {
  ...commandKind,
  words: { done: 'ran', notDone: 'NOT run', now: 'to run it now' },
  isRepeatable: false,
  sharesQuestion: false,
  showsOwnResults: true,
  cureFor: ({ id }, { code }) => (code === 'not-on-path' ? { code: 'other-shell', id } : undefined),
  open: async (context) => (await import('./replay/index.js')).openCommands(context),
};
