import { join } from 'node:path';
import { errorMessage } from '../base/errors.js';
import { listRefs } from '../git/command.js';
import { isFullRefName } from '../git/refs.js';
import { trackingOf } from '../git/remotes.js';
import { urlToCopy, type Target } from '../git/target.js';
import { TransportError } from '../reasons/failures.js';
import type { Hold } from '../reasons/holds.js';
import { urlHolds } from '../trust/holds.js';
import { readSettings } from '../user/settings.js';
import type { Workspace } from '../workspace/open.js';
import type { FetchEntry } from './request.js';
import { readCopy, withCopyLock, writeCopy } from './store.js';

const PATIENCE_MS = 30_000;

/** A remote, as far as a fetch needs it. */
interface Source {
  target: Target;
  refresh(): Promise<{ refs: ReadonlyMap<string, string> }>;
  fetch(refs: string[]): Promise<{ folder: string; refs: ReadonlyMap<string, string> }>;
}

/** A fetch goes only to a trusted URL. No yes lifts these. */
export function fetchHolds({ holds, trust }: Workspace, { url }: Target): Hold[] {
  return [...(readSettings().fetch ? [] : [{ code: 'fetch-off' } as const]), ...holds, ...urlHolds(url, trust)];
}

export function requestHolds(workspace: Workspace, request: FetchEntry): Hold[] {
  const { remote, url } = request;
  const hasMoved = urlToCopy(workspace.config, remote, workspace.repository.worktree) !== url;
  return [...fetchHolds(workspace, request), ...(hasMoved ? [{ code: 'url-changed', remote } as const] : [])];
}

/**
 * Makes the copy anew, so that it holds just what the repository lacks now. It has the branches that the remote's
 * refspecs track, and `branches`. No ref of the repository moves. Throws a TransportError.
 */
export async function refreshCopy(workspace: Workspace, remote: Source, branches: readonly string[]): Promise<void> {
  const key = { commonDir: workspace.repository.commonDir, url: remote.target.url };
  const outcome = await withCopyLock(key, PATIENCE_MS, async () => {
    const fetchedAt = new Date().toISOString();
    const tracked = await listRefs(workspace.view, 'refs/remotes');
    const { trackingRefOf } = trackingOf(workspace.config, remote.target.remote);
    const named = new Set([...branches, ...Object.keys(readCopy(key)?.refs ?? {})]);
    // Only names that the remote has listed go back to it, and so none that a sandbox made up.
    const wanted = [...(await remote.refresh()).refs.keys()].filter(
      (ref) => isFullRefName(ref) && (trackingRefOf(ref) !== undefined || named.has(ref)),
    );
    const { folder, refs } = await remote.fetch(wanted);
    const objects = `objects-${Date.now()}`;
    const copy = { ...key, fetchedAt, objects, refs: Object.fromEntries(refs), tracked: Object.fromEntries(tracked) };
    try {
      writeCopy(copy, join(folder, 'objects'));
    } catch (error) {
      throw new TransportError('failed', { code: 'described', text: errorMessage(error) });
    }
  });
  if (outcome === 'busy') throw new TransportError('unreachable', { code: 'fetch-busy' });
}
