import { urlToCopy } from '../../../git/target.js';
import { Remote } from '../../push/replay/remote.js';
import { asResult } from '../../push/replay/transport.js';
import type { ReplayContext, Replayer } from '../../types.js';
import type { FetchEntry } from '../entry.js';
import { fetchHolds, refreshCopy } from './refresh.js';

export function openFetches({ workspace, terminal, refusalsAt }: ReplayContext<FetchEntry>): Replayer<FetchEntry> {
  const { config, repository } = workspace;
  return {
    holds: (entry) => [
      ...refusalsAt(entry.url),
      ...fetchHolds(workspace, entry),
      ...(urlToCopy(config, entry.remote, repository.worktree) === entry.url
        ? []
        : [{ code: 'url-changed', remote: entry.remote } as const]),
    ],
    waitsFor: () => [],
    review: async ({ url }) => [`fetch from ${url}`],
    perform: (entry) =>
      refreshCopy(workspace, new Remote(workspace, entry, terminal), entry.branches).then(
        () => ({ state: 'done', reason: null }),
        asResult,
      ),
  };
}
