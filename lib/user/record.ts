// Writes what the gate goes by: the folders that a sandbox has had, and the user's shell as set-up saw it.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { shellChoices } from '../gate/environment.js';
import { expose, recordDir, recordOf } from '../gate/exposed.js';
import { exists, listFolder } from '../gate/look.js';
import { isSafeFolder, pathFolders, shellFile, type Shell } from '../gate/programs.js';
import { writeIfChanged, writeWhole } from '../gate/write.js';
import { FORMAT_VERSION, readStored, Version } from './stored.js';

const Folder = v.object({ version: Version, folder: v.string() });

/** Does nothing in a sandbox, which cannot write there. */
export function recordExposed(folders: readonly string[]): void {
  for (const folder of expose(...folders).filter((one) => !exists(recordOf(one))))
    attempt(() => writeWhole(recordOf(folder), `${JSON.stringify({ version: FORMAT_VERSION, folder })}\n`, 0o600));
}

export const recordedFolders = (): string[] =>
  listFolder(recordDir()).flatMap((name) => attempt(() => readStored(Folder, join(recordDir(), name))?.folder) ?? []);

export function recordShell(): void {
  const path = unique(pathFolders().filter(isSafeFolder));
  const shell: Shell = { version: FORMAT_VERSION, path, variables: shellChoices() };
  writeIfChanged(shellFile(), `${JSON.stringify(shell)}\n`, 0o600);
}
