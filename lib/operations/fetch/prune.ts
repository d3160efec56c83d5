import { exists } from '../../gate/look.js';
import { inspectObjects } from '../../git/history.js';
import { readTrusts } from '../../trust/store.js';
import type { Workspace } from '../../trust/workspace.js';
import { readSettings } from '../../user/settings.js';
import { readCopies, readCopy, removeCopy, withCopyLock, writeCopy, type Copy } from './store.js';

const KEPT_MS = 14 * 86_400_000;

function isWanted({ commonDir, url, fetchedAt }: Copy): boolean {
  const isTrusted = readTrusts().some((trust) => trust.commonDir === commonDir && trust.urls.includes(url));
  return readSettings().fetch && isTrusted && exists(commonDir) && Date.now() - Date.parse(fetchedAt) < KEPT_MS;
}

async function dropKnownObjects({ view }: Workspace, copy: Copy | undefined): Promise<void> {
  if (!copy?.objects) return;
  const tips = new Set(Object.values(copy.refs));
  if ((await inspectObjects(view, tips)).size === tips.size) writeCopy({ ...copy, objects: null });
}

/** Removes the copies that rw would not make today, and the objects that this repository has got since. */
export async function pruneCopies(workspace?: Workspace): Promise<void> {
  for (const [name, copy] of readCopies()) {
    if (!copy || !isWanted(copy)) await withCopyLock(name, 0, async () => removeCopy(name));
    else if (copy.objects && copy.commonDir === workspace?.repository.commonDir)
      await withCopyLock(name, 0, () => dropKnownObjects(workspace, readCopy(copy)));
  }
}
