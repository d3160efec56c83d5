// In the sandbox: lets an install work from the user's own cache, which it can read and cannot write to.

import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isWithin, packageRoot } from '../../../base/paths.js';
import { exists } from '../../../gate/look.js';
import { writeIfChanged } from '../../../gate/write.js';
import { findRepository } from '../../../git/repository.js';
import { isWriteDenied } from '../../../probe/files.js';
import type { Command } from '../../../process/launch.js';
import { highestWritable, isTiedElsewhere, lendRuntimeFolder } from '../../caches/lend.js';
import { rangeOf, type Lending } from '../../download.js';
import { npm } from '../project/npm.js';
import { pnpm } from '../project/pnpm.js';
import type { Manager } from '../project/types.js';
import { hasOption } from '../verbs.js';
import { asVariables, wantedOf } from './names.js';
import { readNeeds } from './needs.js';

type Variables = Record<string, string>;

/** Each request that the cache can spare would be blocked, or have the agent ask its user. */
const NO_REQUESTS = { prefer_offline: 'true', audit: 'false', update_notifier: 'false' };

/** Where the user's own shell keeps it, whatever variable has moved it into this project. */
async function usersCache(manager: Manager): Promise<string | undefined> {
  const top = findRepository()?.worktree ?? process.cwd();
  const moved = Object.entries(process.env).filter(
    ([name, value = '']) => /^p?npm_config_/i.test(name) && isWithin(value, top),
  );
  for (const [name] of moved) delete process.env[name];
  const caches = await manager.caches().finally(() => Object.assign(process.env, Object.fromEntries(moved)));
  return caches[0]?.folders[0];
}

/** pnpm refuses to mix stores. */
export async function usableStore({ args }: Command): Promise<string | undefined> {
  const store = await usersCache(pnpm);
  return store && !hasOption(args, 'store-dir') && !isTiedElsewhere('pnpm', store) ? store : undefined;
}

const preload = ({ env }: Command, cache: string, hosts: string[] = []): Variables => ({
  NODE_OPTIONS: `${env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(join(packageRoot, 'hooks/read-only-cache.cjs'))}`,
  RW_LENT: JSON.stringify({ cache, hosts, options: env.NODE_OPTIONS }),
});

/** npm rewrites its index even to read it, so it gets a cache of its own, with the user's showing through. */
async function lendToNpm(command: Command, { cache, hosts }: Lending): Promise<Variables> {
  const warm = await usersCache(npm);
  const settings = asVariables(['npm'], NO_REQUESTS);
  if (!warm) return {};
  if (!cache || !isWriteDenied(cache.folder)) return { ...settings, ...preload(command, warm, hosts) };
  const top = highestWritable(findRepository()?.worktree ?? process.cwd());
  if (top === undefined) return {};
  const own = join(top, '.cache/npm');
  writeIfChanged(join(own, '.gitignore'), '*\n');
  return { ...settings, ...preload(command, warm, hosts), npm_config_cache: own };
}

/** Offline, pnpm takes a stale version for the latest, and drops an optional package that it cannot look up. */
async function isSettled(command: Command, downloaded: readonly string[]): Promise<boolean> {
  const wanted = (await readNeeds(command)).unlocked.flat().flatMap((spec) => wantedOf(...spec) ?? []);
  return wanted.every((one) => downloaded.includes(rangeOf(one)));
}

/** A writable store may be enough by itself, so pnpm is made to work offline only after a download. */
async function lendToPnpm(command: Command, { cache, downloaded }: Lending): Promise<Variables> {
  const store = await usableStore(command);
  if (!store || !exists(store) || !(await isSettled(command, downloaded ?? []))) return {};
  if (cache && cache.folder !== store && !isWriteDenied(cache.folder) && !downloaded) return {};
  // The store is read-only, so pnpm must not fetch. And through a hard link, the sandbox could edit the user's store.
  const readOnly = {
    offline: 'true',
    frozen_store: 'true',
    side_effects_cache: 'false',
    package_import_method: 'clone-or-copy',
  };
  const settings = { ...NO_REQUESTS, store_dir: store, ...(isWriteDenied(store) ? readOnly : {}) };
  const hasNoLocks = isWriteDenied(command.env.XDG_RUNTIME_DIR ?? '/tmp') && !isWriteDenied(tmpdir());
  return {
    // Up to version 10 it goes by npm's variables, and notes each project in the store.
    ...asVariables(['pnpm', 'npm'], settings),
    ...(isWriteDenied(store) ? preload(command, store) : {}),
    ...(hasNoLocks ? { XDG_RUNTIME_DIR: lendRuntimeFolder(join(tmpdir(), 'rw-run')) } : {}),
  };
}

export const lend = (command: Command, lending: Lending): Promise<Variables> =>
  (command.tool === 'pnpm' ? lendToPnpm : lendToNpm)(command, lending);
