import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listFolder, listWithTypes, lstat } from '../gate/look.js';
import { withScratch } from '../gate/scratch.js';
import { makeLinks, ownTempDir, remove, removeAbandoned, writeQuickly } from '../gate/write.js';
import { createBare } from '../git/bare.js';
import { listRefs, type Git } from '../git/command.js';
import type { GitConfig } from '../git/config.js';
import { learnWhatIsExposed } from '../git/exposure.js';
import { inertGit, outsideEnv, readWorkspaceConfig } from '../git/inspect.js';
import type { Repository } from '../git/repository.js';
import { isSandboxed } from '../probe/sandbox.js';
import type { Hold } from '../reasons/holds.js';
import { withOwnLogins } from '../trust/logins.js';
import { findTrust, repositoryHolds } from '../trust/repository.js';
import type { Trust } from '../trust/store.js';
import { objectStores } from '../trust/transport-settings.js';

/** A repository that sandboxed code may have changed, opened so that none of its configuration takes effect. */
export interface Workspace {
  repository: Repository;
  config: GitConfig;
  trust: Trust | undefined;
  /** These apply to every push. */
  holds: Hold[];
  stores: string[];
  env: NodeJS.ProcessEnv;
  /** The same for a push or a fetch to which nobody has said yes. */
  unaskedEnv: NodeJS.ProcessEnv;
  /** A folder of rw's own, gone when the work is done. */
  scratch: string;
  viewDir: string;
  /** Git in a bare repository of rw's own, whose refs and objects are links to the workspace's. */
  view: Git;
  refs: Map<string, string>;
}

export const usesReftable = (config: GitConfig): boolean => config.get('extensions.refstorage') === 'reftable';

/** Links the folders of objects one by one, leaving out `info`, whose `alternates` reaches other repositories. */
export function linkObjects(store: string, viewDir: string): string | undefined {
  let strayLink: string | undefined;
  const names = listFolder(store).filter((one) => /^([0-9a-f]{2}|pack)$/.test(one));
  for (const name of names) {
    const folder = join(store, name);
    const odd = listWithTypes(folder).find((file) => !file.isFile() && !file.isDirectory());
    if (lstat(folder)?.isSymbolicLink()) strayLink = folder;
    else if (odd) strayLink = join(folder, odd.name);
  }
  makeLinks(store, join(viewDir, 'objects'), names);
  return strayLink;
}

function createView(viewDir: string, repository: Repository, config: GitConfig, borrow: string[]): void {
  const { commonDir } = repository;
  const keepsLogs = lstat(join(commonDir, 'logs')) !== undefined || usesReftable(config);
  const storage = usesReftable(config) ? '[extensions]\nrefStorage = reftable\n' : '';
  createBare(viewDir, {
    like: { repository, config },
    borrow,
    extraConfig: `[core]\nlogAllRefUpdates = ${keepsLogs}\n${storage}`,
  });
  if (usesReftable(config)) writeQuickly(join(viewDir, 'HEAD'), 'ref: refs/heads/.invalid\n');
  else remove(join(viewDir, 'refs'));
  makeLinks(commonDir, viewDir, usesReftable(config) ? ['reftable'] : ['refs', 'packed-refs', 'logs']);
}

export async function withWorkspace<T>(repository: Repository, work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const config = await readWorkspaceConfig(repository);
  const stores = objectStores(repository);
  const holds = repositoryHolds(repository, config, stores, await learnWhatIsExposed(repository));
  const env = outsideEnv();
  removeAbandoned(ownTempDir());
  // Only in a sandbox may the scratch folder be in /tmp or the project. Outside, a sandbox could tamper with it there.
  const parents = [ownTempDir(), ...(isSandboxed() ? [tmpdir(), '/tmp', repository.worktree] : [])];
  return withScratch(async (scratch) => {
    const viewDir = join(scratch, 'view');
    const [own = '', ...borrowed] = stores;
    createView(viewDir, repository, config, borrowed);
    const strayLink = linkObjects(own, viewDir);
    if (strayLink) holds.push({ code: 'linked-objects', path: strayLink });
    const view = inertGit(scratch, { GIT_DIR: viewDir });
    return work({
      repository,
      config,
      trust: findTrust(repository),
      holds,
      stores,
      env,
      unaskedEnv: withOwnLogins(env, repository, config),
      scratch,
      viewDir,
      view,
      refs: await listRefs(view),
    });
  }, parents);
}
