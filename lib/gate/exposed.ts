// A place is exposed if a sandbox may write there. The set only ever grows, so text from a sandbox can do no harm by
// naming a folder.

import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { dataDir, isWithin, lineage } from '../base/paths.js';
import { follow, lstat, realPath } from './look.js';

const TEMPORARY = ['/tmp', '/var/tmp', '/dev/shm'];
const HOMEBREW = /^\/(opt\/homebrew|usr\/local|home\/linuxbrew\/\.linuxbrew)(\/Homebrew)?(\/Library\/Taps\/.*)?$/;

const named = new Set<string>();
const realFolders = new Map<string, string>();

/** For the home folder and the temporary ones, which every question needs and no sandbox can move. */
function realFolder(folder: string): string {
  const real = realFolders.get(folder) ?? realPath(folder);
  realFolders.set(folder, real);
  return real;
}

/** A sandbox that may write to the shell's start-up files, rw's hooks or the system's shell leaves nothing to guard. */
export function expose(...folders: string[]): void {
  const vital = [homedir(), dataDir(), '/bin/sh', '/usr/bin/env'].map(realFolder);
  for (const folder of folders.filter(isAbsolute).map(realPath))
    if (!vital.some((one) => isWithin(one, folder))) named.add(folder);
}

/** The folders that rw knows a sandbox to have: repositories, where agents were started, and what their settings open. */
export const exposedFolders = (): string[] => [...named];

/** Any checkout may be some agent's project. But Homebrew, nvm and their like keep themselves in git, and are nobody's. */
function isProject(folder: string, home: string): boolean {
  const dotGit = lstat(join(folder, '.git'));
  if (!dotGit || folder === '/') return false;
  const isInstaller = folder.startsWith(`${home}/.`) || HOMEBREW.test(folder);
  return !dotGit.isDirectory() || (!isInstaller && lstat(folder)?.uid === process.getuid?.());
}

const temporaryFolders = (): string[] => [...TEMPORARY, tmpdir()].filter(isAbsolute).map(realFolder);

export const isTemporary = (path: string): boolean =>
  isExposed(path) && temporaryFolders().some((folder) => [path, realPath(path)].some((one) => isWithin(one, folder)));

/** For a path that is taken as it stands, whatever links are in it. */
export function liesInExposedPlace(path: string): boolean {
  const home = realFolder(homedir());
  const temporary = temporaryFolders();
  return lineage(path)
    .filter((folder) => !(isWithin(path, home) && isWithin(home, folder)))
    .some((folder) => named.has(folder) || temporary.includes(folder) || isProject(folder, home));
}

export const isExposedLink = (link: string): boolean => liesInExposedPlace(realPath(dirname(link)));

/** The first link on the way to this path that a sandbox may have made. */
export function findExposedLink(path: string): string | undefined {
  return follow(path).links.find(isExposedLink);
}

/** Whether a sandbox can decide what is found at this path: by writing there, or by bending a link on the way. */
export function isExposed(path: string): boolean {
  const { links, end } = follow(path);
  return links.some(isExposedLink) || liesInExposedPlace(end);
}
