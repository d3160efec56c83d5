import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt, UserError } from '../base/errors.js';
import { makeFolder, makeUniqueFolder, remove, writeQuickly } from './write.js';

/** A private folder in the first of `parents` that takes one. A sandbox may name a TMPDIR that does not exist. */
export function makeScratch(parents: readonly string[] = [tmpdir(), '/tmp', process.cwd()]): string {
  for (const parent of parents) {
    const folder = attempt(() => {
      makeFolder(parent);
      const made = makeUniqueFolder(join(parent, `.rw-${process.pid}-`));
      // As a last resort it lies in the project, where neither `git add` nor `npm pack` may pick it up.
      writeQuickly(join(made, '.gitignore'), '*\n');
      return made;
    });
    if (folder) return folder;
  }
  throw new UserError('no temporary folder is writable; point TMPDIR at one that is');
}

export async function withScratch<T>(work: (folder: string) => Promise<T>, parents?: readonly string[]): Promise<T> {
  const folder = makeScratch(parents);
  try {
    return await work(folder);
  } finally {
    remove(folder);
  }
}
