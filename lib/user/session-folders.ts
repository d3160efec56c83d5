// The folders in which an agent was started. A sandbox could write there, so a later replay must know of them too.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';
import { listFolder } from '../gate/look.js';
import { writeIfChanged } from '../gate/write.js';
import { FORMAT_VERSION, readStored, Version } from './stored.js';

const SessionFolder = v.object({ version: Version, folder: v.string() });
const folder = (): string => join(stateDir(), 'session-folders');

export function rememberSessionFolders(paths: readonly string[]): void {
  for (const path of paths) {
    const text = `${JSON.stringify({ version: FORMAT_VERSION, folder: path })}\n`;
    attempt(() => writeIfChanged(join(folder(), `${sha256(path).slice(0, 16)}.json`), text, 0o600));
  }
}

export function sessionFolders(): string[] {
  return listFolder(folder()).flatMap(
    (name) => attempt(() => readStored(SessionFolder, join(folder(), name))?.folder) ?? [],
  );
}
