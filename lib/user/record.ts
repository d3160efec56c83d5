// Writes the records that the gate relies on: the folders that a sandbox has had, and the user's shell as set-up saw it.

import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { isWithin, lineage } from '../base/paths.js';
import { shortHash } from '../gate/environment.js';
import { expose, recordDir, recordOf } from '../gate/exposed.js';
import { exists, listFolder } from '../gate/look.js';
import { isSafeFolder, pathFolders, shellFile, type Shell } from '../gate/programs.js';
import { writeAtomically, writeIfChanged } from '../gate/write.js';
import { FORMAT_VERSION, readStored, Version } from './stored.js';

const Folder = v.object({ version: Version, folder: v.string() });

/** Marks each parent folder, so that a lookup need not read every record. */
const markAbove = (folder: string): string => recordOf(folder).replace(/json$/, 'above');

/** Does nothing in a sandbox, which cannot write there. */
export function recordExposed(folders: readonly string[]): void {
  for (const folder of expose(...folders)) {
    const marks = lineage(dirname(folder)).map(markAbove);
    const text = `${JSON.stringify({ version: FORMAT_VERSION, folder })}\n`;
    for (const file of [...marks, recordOf(folder)].filter((one) => !exists(one)))
      attempt(() => writeAtomically(file, marks.includes(file) ? '' : text, { mode: 0o600, sync: false }));
  }
}

export function recordedWithin(folder: string): string[] {
  const names = exists(markAbove(folder)) ? listFolder(recordDir()).filter((name) => name.endsWith('.json')) : [];
  return names
    .flatMap((name) => attempt(() => readStored(Folder, join(recordDir(), name))?.folder) ?? [])
    .filter((one) => isWithin(one, folder));
}

export function recordShell(): void {
  const path = unique(pathFolders().filter(isSafeFolder));
  const variables = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, shortHash(value)]));
  const shell: Shell = { version: FORMAT_VERSION, path, variables };
  writeIfChanged(shellFile(), `${JSON.stringify(shell)}\n`, 0o600);
}
