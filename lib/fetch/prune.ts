import { join } from 'node:path';
import { exists, listFolder } from '../gate/look.js';
import { remove, removeIfEmpty } from '../gate/write.js';
import { inspectObjects } from '../git/history.js';
import { readTrusts } from '../trust/store.js';
import { readSettings } from '../user/settings.js';
import type { Workspace } from '../workspace/open.js';
import { copyIn, folderOf, sharedStore, storeOf, withCopyLock, writeCopy, type Copy } from './store.js';

const KEPT_MS = 14 * 86_400_000;

function isWanted({ commonDir, url, fetchedAt }: Copy): boolean {
  const isTrusted = readTrusts().some((trust) => trust.commonDir === commonDir && trust.urls.includes(url));
  return readSettings().fetch && isTrusted && exists(commonDir) && Date.now() - Date.parse(fetchedAt) < KEPT_MS;
}

async function dropKnownObjects({ view }: Workspace, copy: Copy): Promise<void> {
  const tips = new Set(Object.values(copy.refs));
  if ((await inspectObjects(view, tips)).size === tips.size) writeCopy({ ...copy, objects: null });
}

/** Removes the copies that rw would not make today, and with a workspace the objects that it has got since. */
export async function pruneCopies(commonDir: string, workspace?: Workspace): Promise<void> {
  for (const name of listFolder(storeOf(commonDir))) {
    const folder = join(storeOf(commonDir), name);
    await withCopyLock(name, 0, async () => {
      const copy = copyIn(folder);
      if (!copy || copy.commonDir !== commonDir || folderOf(copy) !== folder || !isWanted(copy)) remove(folder);
      else if (copy.objects && workspace) await dropKnownObjects(workspace, copy);
    });
  }
  removeIfEmpty(storeOf(commonDir));
}

/** Takes each copy out of the shared folder, and to its repository if it is still wanted. */
export async function moveCopies(): Promise<void> {
  for (const name of listFolder(sharedStore())) {
    await withCopyLock(name, 0, async () => {
      const folder = join(sharedStore(), name);
      const copy = copyIn(folder);
      if (copy && isWanted(copy) && !copyIn(folderOf(copy))) writeCopy(copy, join(folder, copy.objects ?? ''));
      remove(folder);
    });
  }
  removeIfEmpty(sharedStore());
}
