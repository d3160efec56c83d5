// What one run of an agent's hook leaves for a later one. It lies with the user, where no sandbox writes.

import { join } from 'node:path';
import { attempt } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';
import { listFolder, lstat } from '../gate/look.js';
import { readSmallText } from '../gate/read.js';
import { makeFolder, removeFile, writeAtomically } from '../gate/write.js';

const VERSION = 1;
const KEPT_MS = 14 * 86_400_000;

export const notesFolder = (): string => join(stateDir(), 'notes');

/** One value, filed under a hash of its key, so that the key may hold a command and its secrets. */
export class Note<Value> {
  private readonly file: string;

  constructor(...key: string[]) {
    this.file = join(notesFolder(), `${sha256(JSON.stringify(key)).slice(0, 32)}.json`);
  }

  /** Undefined if there is none, or it cannot be used. Only advice is lost by that. */
  read(): Value | undefined {
    const stored = attempt(() => JSON.parse(readSmallText(this.file) ?? '{}') as { version?: number; value: Value });
    return stored?.version === VERSION ? stored.value : undefined;
  }

  write(value: Value): void {
    attempt(() => {
      makeFolder(notesFolder(), 0o700);
      writeAtomically(this.file, JSON.stringify({ version: VERSION, value }), { sync: false });
    });
  }

  forget(): void {
    attempt(() => removeFile(this.file));
  }
}

export function forgetOldNotes(): void {
  for (const file of listFolder(notesFolder()).map((name) => join(notesFolder(), name))) {
    if ((lstat(file)?.mtimeMs ?? Infinity) < Date.now() - KEPT_MS) attempt(() => removeFile(file));
  }
}
