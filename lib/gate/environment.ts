// The environment of a program that rw starts. Which variables load code differs for each program, so none is
// trusted: any that names an exposed path goes.

import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { unique } from '../base/lists.js';
import { WRAPPERS_MARK } from '../base/paths.js';
import { exposedFolders, isExposed } from './exposed.js';
import { exists, isExecutable, readLink } from './look.js';
import { ownTempDir } from './write.js';

/** These name the user's own services, whose sockets and tickets the system keeps in a temporary folder. */
const SERVICES = ['SSH_AUTH_SOCK', 'DBUS_SESSION_BUS_ADDRESS', 'KRB5CCNAME', 'XAUTHORITY', 'DISPLAY'];
/** Where a path starts: not amid a word, and not after a URL's scheme, unless that is `file`. */
const PATH_START = /(?<=^|[\s=,;:'"(@]|^-\w|\s-\w|file:\/\/)\/(?!\/)/g;

export const pathFolders = (path = process.env.PATH ?? ''): string[] => path.split(delimiter).filter(Boolean);

export const holdsWrappers = (folder: string): boolean => exists(join(folder, WRAPPERS_MARK));

/** Whether such a path stands anywhere in the text, as in `--require /tmp/a.js`. A path may hold blanks. */
export function namesPath(text: string, isSuch: (path: string) => boolean): boolean {
  return [...text.matchAll(PATH_START)].some(({ index }) => {
    const rest = text.slice(index, index + 1024);
    return unique([rest, ...[/['":\n]/, /[\s,;]/].map((end) => rest.split(end, 1)[0] ?? '')]).some(isSuch);
  });
}

export const namesExposedPath = (text: string): boolean => namesPath(text, isExposed);

/** What the programs that rw starts go on to look up on the PATH by themselves. */
const STARTED_IN_TURN = ['git', 'ssh', 'gh', 'node', 'npm', 'python3', 'sh', 'bash'];

const leadsToExposedHelper = (folder: string): boolean =>
  STARTED_IN_TURN.map((name) => join(folder, name)).some((file) => readLink(file) !== undefined && isExposed(file));

const isSafeFolder = (folder: string): boolean =>
  isAbsolute(folder) && !folder.includes('/node_modules/.bin') && !holdsWrappers(folder) && !isExposed(folder);

/** The first such program on the PATH that no sandbox can have put there. */
export function findProgram(name: string): string | undefined {
  return pathFolders()
    .map((folder) => join(folder, name))
    .find((file) => isExecutable(file) && isSafeFolder(dirname(file)) && !isExposed(file));
}

/** The first such program that the user's shell would run, but for rw's wrappers. For looking at, never for running. */
export function findTool(name: string, path?: string): string | undefined {
  return pathFolders(path)
    .filter((folder) => !holdsWrappers(folder))
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

function safeValue(name: string, value: string | undefined): string | undefined {
  if (value === undefined || SERVICES.includes(name)) return value;
  // An empty PATH would mean the current folder.
  if (name === 'PATH')
    return (
      pathFolders(value)
        .filter((folder) => isSafeFolder(folder) && !leadsToExposedHelper(folder))
        .join(delimiter) || '/usr/bin:/bin'
    );
  if (!name.endsWith('PATH')) return namesExposedPath(value) ? undefined : value;
  return (
    pathFolders(value)
      .filter((entry) => isAbsolute(entry) && !isExposed(entry))
      .join(delimiter) || undefined
  );
}

const judged = new Map<string, string | undefined>();

/** A blocked push starts git some ten times. No sandbox can change a safe place, so an answer holds until rw learns of more. */
function safeValueOnce(name: string, value: string | undefined): string | undefined {
  const key = JSON.stringify([exposedFolders().length, name, value]);
  if (!judged.has(key)) judged.set(key, safeValue(name, value));
  return judged.get(key);
}

export function safeEnv(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const kept = Object.entries(env).map(([name, value]) => [name, safeValueOnce(name, value)]);
  // Node and npm keep compiled code in the temporary folder.
  const TMPDIR = exists(ownTempDir()) ? ownTempDir() : undefined;
  return { ...Object.fromEntries(kept), NODE_OPTIONS: undefined, NODE_DISABLE_COMPILE_CACHE: '1', TMPDIR };
}
