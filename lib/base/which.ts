import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isExecutable } from './files.js';
import { isWithin, realPath, WRAPPERS_MARK } from './paths.js';

export function pathFolders(path = process.env.PATH ?? ''): string[] {
  return path.split(':').filter(Boolean);
}

export function holdsWrappers(folder: string): boolean {
  return existsSync(join(folder, WRAPPERS_MARK));
}

/** The first such program on the PATH that is not one of rw's wrappers. */
export function findTool(name: string, path?: string): string | undefined {
  return pathFolders(path)
    .filter((folder) => !holdsWrappers(folder))
    .map((folder) => resolve(folder, name))
    .find(isExecutable);
}

/** The PATH without any folder that sandboxed code could have put a program in. */
export function pathOutside(workspaces: readonly string[]): string {
  const isExposed = (folder: string): boolean =>
    folder.includes('/node_modules/.bin') || workspaces.some((workspace) => isWithin(folder, workspace));
  return pathFolders()
    .filter((folder) => isAbsolute(folder) && !holdsWrappers(folder))
    .filter((folder) => !isExposed(folder) && !isExposed(realPath(folder)))
    .join(':');
}
