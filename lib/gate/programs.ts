// Where rw finds a program: on the PATH that set-up recorded, less what is exposed.

import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { attempt } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { abbreviateHome, dataDir, lineage, WRAPPERS_MARK } from '../base/paths.js';
import { isExposed, untilMoreIsExposed } from './exposed.js';
import { exists, isExecutable, readLink } from './look.js';
import { readSmallText } from './read.js';

const SYSTEM = ['/usr/bin', '/bin'];
/** What the programs that rw starts go on to look up on the PATH by themselves. */
const STARTED_IN_TURN = ['git', 'ssh', 'gh', 'node', 'npm', 'python3', 'sh', 'bash'];

/** What set-up saw of the user's shell. */
export interface Shell {
  version: 1;
  path: string[];
  /** For each variable, a short hash of its value. */
  variables: Record<string, string>;
}

export const shellFile = (): string => join(dataDir(), 'shell.json');

export function recordedShell(): Shell | undefined {
  const shell = attempt(() => JSON.parse(readSmallText(shellFile()) ?? '') as Shell);
  return shell?.version === 1 && Array.isArray(shell.path) ? shell : undefined;
}

let knowsSettings: boolean | undefined;

/** Called after the agents' settings have been read, which may expose a folder. A failure to read one is never cleared. */
export function noteSettingsRead(wereUsable: boolean): void {
  knowsSettings = wereUsable && knowsSettings !== false;
}

export const pathFolders = (path = process.env.PATH ?? ''): string[] => path.split(delimiter).filter(Boolean);

export const holdsWrappers = (folder: string): boolean => exists(join(folder, WRAPPERS_MARK));

/** npm and a checkout's virtual environment put these on the PATH, for one project. */
const isOfAProject = (folder: string): boolean =>
  folder.includes('/node_modules/.bin') ||
  (exists(join(folder, '../pyvenv.cfg')) && lineage(folder).some((above) => exists(join(above, '.git'))));

export const isSafeFolder = (folder: string): boolean =>
  isAbsolute(folder) && !isOfAProject(folder) && !holdsWrappers(folder) && !isExposed(folder);

/** Where rw lacks the record or the settings, any folder may be exposed, and the system's come first. */
function searchedFolders(): string[] {
  const recorded = recordedShell()?.path;
  // A version manager may have removed the recorded Node, and its npm.
  const folders = recorded ? [...recorded, dirname(process.execPath), ...SYSTEM] : pathFolders();
  return unique([...(recorded && knowsSettings ? [] : SYSTEM.filter((one) => folders.includes(one))), ...folders]);
}

const leadsToExposedHelper = (folder: string): boolean =>
  STARTED_IN_TURN.map((name) => join(folder, name)).some((file) => readLink(file) !== undefined && isExposed(file));

/** The PATH of a program that rw starts. */
export function safePath(): string[] {
  const folders = searchedFolders();
  return untilMoreIsExposed([folders], () =>
    folders.filter((folder) => isSafeFolder(folder) && !leadsToExposedHelper(folder)),
  );
}

const firstSafe = (name: string, folders: readonly string[]): string | undefined =>
  folders
    .map((folder) => join(folder, name))
    .find((file) => isExecutable(file) && isSafeFolder(dirname(file)) && !isExposed(file));

export const findProgram = (name: string): string | undefined => firstSafe(name, searchedFolders());

/** The first such program that this shell would run, but for rw's wrappers. It is run only after a yes. */
export function findTool(name: string, path?: string): string | undefined {
  return pathFolders(path)
    .filter((folder) => !holdsWrappers(folder))
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

/** After a yes, one that the user has installed since set-up will do as well. */
export function findApprovedProgram(name: string): string | undefined {
  return findProgram(name) ?? firstSafe(name, pathFolders());
}

/** Follows the name of a program that `findProgram` does not find. */
export function whyNotFound(name: string): string {
  const file = findTool(name);
  if (!file) return 'is not on the PATH';
  const folder = abbreviateHome(dirname(file));
  return firstSafe(name, [dirname(file)])
    ? `lies in ${folder}, which was not on the PATH at set-up (if it is there in every shell, run rw setup)`
    : `lies in ${folder}, where a sandbox can write (move it to a folder in which no agent works)`;
}
