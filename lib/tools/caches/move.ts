// For one command in a sandbox: the variables that point its tool at a cache in the project.

import { join } from 'node:path';
import { runningAgent } from '../../agents/index.js';
import { swallow } from '../../base/debug.js';
import { groupBy } from '../../base/lists.js';
import { exists } from '../../gate/look.js';
import { findTool } from '../../gate/programs.js';
import { exec } from '../../gate/unguarded.js';
import { makeFolder, writeAtomically } from '../../gate/write.js';
import { findRepository } from '../../git/repository.js';
import { isHomeReadOnly, isWriteDenied } from '../../probe/files.js';
import { UNPACKED } from '../in-project.js';
import { knownCaches } from '../project.js';
import { grantedCaches, usersOf } from './granted.js';
import { highestWritable, isTiedElsewhere, LENDERS, lendRuntimeFolder } from './lend.js';

// cargo builds every dependency anew when its home moves, as the paths of their sources change. So it moves only when it must.

const MAY_DOWNLOAD =
  /^(add|update|install|search|info|fetch|vendor|generate-lockfile|-C|--manifest-path|--target)(=|$)/;
/** A grant is for installing, and these would use the user's token. */
const CHANGES_REGISTRY = /^(publish|yank|owner)$/;

/** Whether the command is to run with the user's own home for cargo, which it can only read. */
async function keepsCargoHome(args: readonly string[]): Promise<boolean> {
  if (args.some((word) => CHANGES_REGISTRY.test(word))) return true;
  if (args.some((word) => MAY_DOWNLOAD.test(word))) return false;
  const cargo = findTool('cargo') ?? 'cargo';
  const host = /^host: (\S+)/m.exec((await exec([cargo, '-vV'])).stdout)?.[1];
  return host !== undefined && (await exec([cargo, 'fetch', '--locked', '--offline', '--target', host])).ok;
}

/** None for a command that the agent runs outside its sandbox, or whose usual cache is open to it. */
export async function moveCaches(program: string, args: readonly string[]): Promise<Record<string, string>> {
  const [agent, repository] = [runningAgent(), findRepository()];
  if (!agent || !repository) return {};
  const names = grantedCaches(repository.commonDir, agent.name).filter((name) => usersOf(name).includes(program));
  const top = names.length > 0 && isHomeReadOnly() ? highestWritable(repository.worktree) : undefined;
  if (top === undefined || (program === 'cargo' && (await keepsCargoHome(args)))) return {};
  const variables: Record<string, string> = {};
  const wanted = (await knownCaches()).filter(({ cache }) => names.includes(cache.name));
  for (const [cache, parts] of groupBy(wanted, (part) => [part.cache])) {
    const [own, folders] = [join(top, '.cache', cache.name), parts.flatMap((part) => part.folders)];
    const movesLocks = cache.name === 'pnpm' && isWriteDenied(process.env.XDG_RUNTIME_DIR ?? '/tmp');
    const movesCache = folders.some(isWriteDenied) && !isTiedElsewhere(cache.name, own);
    if (!movesLocks && !movesCache) continue;
    if (!exists(join(own, '.gitignore'))) writeAtomically(join(own, '.gitignore'), '*\n', { sync: false });
    if (movesLocks) variables.XDG_RUNTIME_DIR = lendRuntimeFolder(join(own, 'run'));
    if (!movesCache) continue;
    for (const [name, path] of Object.entries(cache.variables)) {
      variables[name] ??= join(top, path);
      makeFolder(variables[name]);
    }
    const home = Object.values(cache.variables).some((path) => path.endsWith(UNPACKED)) ? own + UNPACKED : own;
    const lend = async (): Promise<unknown> => LENDERS[cache.name]?.(parts[0]?.root ?? folders[0] ?? '', home, parts);
    Object.assign(variables, await lend().catch(swallow));
  }
  return variables;
}
