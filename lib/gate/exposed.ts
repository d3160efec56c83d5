// The one definition. A place is exposed if it lies in a temporary folder, in a folder on record as a sandbox's, or in one
// that this process has been told of. Nothing takes a place out again.

import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { sha256 } from '../base/hash.js';
import { dataDir, isWithin, lineage, stateDir } from '../base/paths.js';
import { exists, follow, realPath } from './look.js';

const TEMPORARY = ['/tmp', '/var/tmp', '/dev/shm'];

const known = new Map<string, boolean>();
const realFolders = new Map<string, string>();

const answers = new Map<string, unknown>();

/** A blocked push starts git some ten times. No sandbox can change a safe place, so an answer holds until rw learns of more. */
export function untilMoreIsExposed<T>(question: unknown[], answer: () => T): T {
  const key = JSON.stringify(question);
  if (!answers.has(key)) answers.set(key, answer());
  return answers.get(key) as T;
}

/** For the few folders that every question needs, and that no sandbox can move. */
function realFolder(folder: string): string {
  const real = realFolders.get(folder) ?? realPath(folder);
  realFolders.set(folder, real);
  return real;
}

/** One file for each folder, so that a question costs the same however many there are. */
export const recordDir = (): string => join(stateDir(), 'session-folders');
export const recordOf = (folder: string): string => join(recordDir(), `${sha256(folder).slice(0, 16)}.json`);

/** A sandbox that may write to the shell's start-up files, rw's own or the system's shell leaves nothing to guard. */
const holdsSomethingVital = (folder: string): boolean =>
  [homedir(), dataDir(), stateDir(), '/bin/sh', '/usr/bin/env'].some((one) => isWithin(realFolder(one), folder));

/** For as long as this process runs. Gives the real paths of those that count. */
export function expose(...folders: string[]): string[] {
  const counted = folders
    .filter(isAbsolute)
    .map(realPath)
    .filter((folder) => !holdsSomethingVital(folder));
  if (counted.some((folder) => !known.get(folder))) answers.clear();
  for (const folder of counted) known.set(folder, true);
  return counted;
}

function isSandboxFolder(folder: string): boolean {
  const answer = known.get(folder) ?? (!holdsSomethingVital(folder) && exists(recordOf(folder)));
  known.set(folder, answer);
  return answer;
}

/** For a path that is taken as it stands, whatever links are in it. */
export function liesInExposedPlace(path: string): boolean {
  const home = realFolder(homedir());
  const temporary = [...TEMPORARY, tmpdir()].filter(isAbsolute).map(realFolder);
  return lineage(path)
    .filter((folder) => !(isWithin(path, home) && isWithin(home, folder)))
    .some((folder) => temporary.includes(folder) || isSandboxFolder(folder));
}

export const isExposedLink = (link: string): boolean => liesInExposedPlace(realPath(dirname(link)));

/** The first link on the way to this path that a sandbox may have made. */
export function findExposedLink(path: string): string | undefined {
  return follow(path).links.find(isExposedLink);
}

/** Whether a sandbox can decide what is found at this path: by writing there, or by changing a link on the way. */
export function isExposed(path: string): boolean {
  const { links, end } = follow(path);
  return links.some(isExposedLink) || liesInExposedPlace(end);
}
