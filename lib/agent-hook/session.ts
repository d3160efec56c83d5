import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import type { HookInput } from '../agents/events.js';
import { asText } from '../agents/hook-format.js';
import { EVENTS } from '../agents/list.js';
import { isWithin } from '../base/paths.js';
import { expose, recordOf } from '../gate/exposed.js';
import { exists, realPath } from '../gate/look.js';
import { confineToThisMachine } from '../gate/network/rule.js';
import { confineWritesTo } from '../gate/writable.js';
import { findRepository, isVouched, workspaceFolders } from '../git/repository.js';

/** Where the agent was started. Claude Code's `cwd` follows each `cd`, so it counts only where nothing better is given. */
export function startFolders(input: HookInput): string[] {
  const project = Object.values(EVENTS)
    .map((events) => process.env[events?.projectVariable ?? ''])
    .find(Boolean);
  const given = [input.workspace_roots, project].flat().map(asText).filter(Boolean);
  return (given.length > 0 ? given : [asText(input.cwd)]).filter(isAbsolute).map(realPath);
}

/**
 * An agent's hook starts with this. From then on nothing of the session's folders is run, and nothing is written
 * but there and in rw's own state. Gives those of the folders that are not on record yet.
 */
export function enterSession(input: HookInput): string[] {
  // The hook starts in the workspace, where a relative name could find a program.
  process.chdir('/');
  confineToThisMachine();
  const folders = startFolders(input);
  const exposed = expose(...folders);
  const repositories = folders.flatMap((folder) => findRepository(folder) ?? []);
  const own = repositories.flatMap((one) => (isVouched(one) ? workspaceFolders(one) : one.worktree));
  // A session started in the home folder must not make every repository below it writable.
  confineWritesTo([...folders.filter((folder) => !isWithin(realPath(homedir()), folder)), ...own]);
  return exposed.filter((folder) => !exists(recordOf(folder)));
}
