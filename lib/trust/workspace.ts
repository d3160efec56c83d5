import { readdirSync, rmdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../base/errors.js';
import { listFolder, lstat } from '../base/files.js';
import { stateDir } from '../base/paths.js';
import { removeAbandoned } from '../base/processes.js';
import { withScratch } from '../base/scratch.js';
import { createBare } from '../git/bare.js';
import { listRefs, type Git } from '../git/command.js';
import type { GitConfig } from '../git/config.js';
import { inertGit, outsideEnv, readWorkspaceConfig } from '../git/inspect.js';
import { workspaceFolders, type Repository } from '../git/repository.js';
import type { Hold } from './holds.js';
import { findTrust, repositoryHolds } from './repository.js';
import type { Trust } from './store.js';
import { objectStores } from './transport-settings.js';

/** A repository that sandboxed code has had its hands on, opened so that none of its configuration takes effect. */
export interface Workspace {
  repository: Repository;
  config: GitConfig;
  trust: Trust | undefined;
  /** These apply to every push. */
  holds: Hold[];
  /** Every folder of it that a sandbox may have written to. */
  folders: string[];
  stores: string[];
  env: NodeJS.ProcessEnv;
  /** A folder of rw's own, gone when the work is done. */
  scratch: string;
  viewDir: string;
  /** Git in a bare repository of rw's own, whose refs and objects are links to the workspace's. */
  view: Git;
  refs: Map<string, string>;
}

export const usesReftable = (config: GitConfig): boolean => config.get('extensions.refstorage') === 'reftable';

/** Links the folders of objects one by one, leaving out `info`, whose `alternates` reaches other repositories. */
function linkObjects(store: string, viewDir: string): string | undefined {
  let strayLink: string | undefined;
  for (const name of listFolder(store).filter((one) => /^([0-9a-f]{2}|pack)$/.test(one))) {
    const folder = join(store, name);
    const odd = attempt(() => readdirSync(folder, { withFileTypes: true }))?.find(
      (file) => !file.isFile() && !file.isDirectory(),
    );
    if (lstat(folder)?.isSymbolicLink()) strayLink = folder;
    else if (odd) strayLink = join(folder, odd.name);
    symlinkSync(folder, join(viewDir, 'objects', name));
  }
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
  if (usesReftable(config)) writeFileSync(join(viewDir, 'HEAD'), 'ref: refs/heads/.invalid\n');
  else rmdirSync(join(viewDir, 'refs'));
  for (const name of usesReftable(config) ? ['reftable'] : ['refs', 'packed-refs', 'logs']) {
    symlinkSync(join(commonDir, name), join(viewDir, name));
  }
}

export async function withWorkspace<T>(repository: Repository, work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const config = await readWorkspaceConfig(repository);
  const stores = objectStores(repository);
  const holds = repositoryHolds(repository, config, stores);
  const env = outsideEnv(repository);
  const ownTemp = join(stateDir(), 'tmp');
  removeAbandoned(ownTemp);
  // A replay holds a lock in the state folder, so it never gets to the shared ones: those are for `rw status` in a sandbox.
  const parents = [ownTemp, tmpdir(), '/tmp', repository.worktree];
  return withScratch(async (scratch) => {
    const viewDir = join(scratch, 'view');
    const [own = '', ...borrowed] = stores;
    createView(viewDir, repository, config, borrowed);
    const strayLink = linkObjects(own, viewDir);
    if (strayLink)
      holds.push({
        reason: `${strayLink} is a link, and could bring in another repository's commits`,
        doubt: 'exposed',
      });
    const view = inertGit({ ...env, GIT_DIR: viewDir }, scratch);
    const [trust, folders] = [findTrust(repository), workspaceFolders(repository)];
    return work({
      repository,
      config,
      trust,
      holds,
      folders,
      stores,
      env,
      scratch,
      viewDir,
      view,
      refs: await listRefs(view),
    });
  }, parents);
}
