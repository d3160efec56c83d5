import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { lstat, realPath } from '../gate/look.js';
import { folderFor, refusePath } from './folders.js';
import { NO_SETTING } from './keys.js';
import { isLoopback } from './match.js';
import type { Access } from './types.js';

/** A denial, or what is known to be needed before one. */
interface Wanted {
  capability: string;
  resource: string | null;
  detail?: string;
  isFolder?: boolean;
  /** The folder comes from rw, the user's own settings or a tool's default. No recorded denial has this field. */
  isKnown?: boolean;
}

const HOST = /^(?=.{1,253}$)[a-z0-9_]([a-z0-9_-]*[a-z0-9])?(\.[a-z0-9_]([a-z0-9_-]*[a-z0-9])?)*$/i;
const RUNS_OUTSIDE = /\/(config|config\.lock|config\.worktree|hooks|modules)(\/|$)/;

function folderAccess(kind: 'read' | 'write', wanted: Wanted, agentHomes: readonly string[]): Access | string {
  const { resource, isFolder = false, isKnown = false } = wanted;
  if (resource === null) return 'the output did not name it';
  const isPlain = (path: string): boolean => isAbsolute(path) && !/[*?[\]{}$\p{Cc}]/u.test(path);
  const value = !isPlain(resource) ? resource : isKnown ? realPath(resource) : folderFor(resource, isFolder);
  if (!isPlain(value)) return 'it is not a plain, full path';
  if (resource === join(homedir(), '.cache') && !lstat(resource))
    return "it does not exist. Create it, and the next denial names the tool's own folder in it";
  // The only known paths that rw asks to read are its own files, which need no check.
  return (isKnown && kind === 'read' ? undefined : refusePath(value, isKnown, agentHomes)) ?? { kind, value };
}

/** The least that would lift a denial, in any agent. A string says why there is nothing safe. */
export function narrowest(wanted: Wanted, agentHomes: readonly string[]): Access | string {
  const { capability, resource, detail } = wanted;
  if (detail === 'read-only') return { kind: 'project' };
  if (detail === 'protected') return 'the sandbox protects it inside the project, whatever the settings say';
  if (detail === 'masked') return 'the sandbox puts a placeholder there, whatever the settings say';
  if (capability === 'read' || capability === 'write') return folderAccess(capability, wanted, agentHomes);
  if (capability === 'git-write')
    return RUNS_OUTSIDE.test(resource?.replace(/.*\.git\b/, '') ?? '')
      ? "git's hooks and configuration, and its submodules', run outside the sandbox"
      : { kind: 'git' };
  if (capability === 'listen' || (capability === 'network' && isLoopback(resource))) return { kind: 'ports' };
  if (capability !== 'network') return NO_SETTING;
  if (resource === null) return { kind: 'host' };
  return HOST.test(resource) ? { kind: 'host', value: resource.toLowerCase() } : 'it is not a single host name';
}
