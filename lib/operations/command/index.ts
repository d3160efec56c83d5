import type { Operation } from '../types.js';
import { commandKind, type CommandEntry } from './entry.js';

/** `rw defer` queues these; no wrapper does. */
export const commandOperation: Operation<CommandEntry> = {
  ...commandKind,
  words: { done: 'ran', notDone: 'NOT run', now: 'to run it now' },
  isRepeatable: false,
  sharesQuestion: false,
  showsOwnResults: true,
  cureFor: (_, reason) =>
    reason.endsWith('is not on the PATH') ? 'run rw-flush in a shell that has it on the PATH' : undefined,
  open: async (context) => (await import('./replay/index.js')).openCommands(context),
};
