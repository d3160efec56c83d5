import { findKnownTool } from '../../tools/index.js';
import type { Operation } from '../types.js';
import { downloadKind, type DownloadEntry } from './entry.js';

/** A blocked install asks for its packages in the user's cache. It is then run again, in the sandbox, scripts and all. */
export const downloadOperation: Operation<DownloadEntry> = {
  ...downloadKind,
  words: { notDone: 'NOT installed', now: 'only if it cannot wait' },
  isRepeatable: true,
  sharesQuestion: false,
  isRunAgain: true,
  capture: (call) => (findKnownTool(call.tool)?.isInstall?.(call) ? import('./capture/index.js') : undefined),
  open: async (context) => (await import('./replay/index.js')).openDownloads(context),
};
