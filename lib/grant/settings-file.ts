import { dirname } from 'node:path';
import { errorMessage, UserError } from '../base/errors.js';
import { abbreviateHome, lineage } from '../base/paths.js';
import { exists } from '../gate/look.js';
import { MIB, readPlainFile } from '../gate/read.js';
import { writablePath } from '../gate/writable.js';
import { removeFile, removeIfEmpty, writeUserFile } from '../gate/write.js';

/** Undefined where there is no such file. It throws for one that rw could not write back as it is. */
export function readSettingsText(path: string): string | undefined {
  if (!exists(writablePath(path))) return undefined;
  let bytes: Buffer;
  try {
    bytes = readPlainFile(path, MIB);
  } catch (error) {
    throw new UserError(`cannot use ${abbreviateHome(path)}: ${errorMessage(error)}. It was not changed.`);
  }
  const text = bytes.toString();
  if (text.includes('\0') || !bytes.equals(Buffer.from(text)))
    throw new UserError(`${abbreviateHome(path)} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

export const missingFolders = (path: string): string[] => lineage(dirname(path)).filter((folder) => !exists(folder));

/** Without `text`, the file goes, and so do the folders that were `made` for it, unless they have other files now. */
export function putSettingsText(path: string, text: string | undefined, made: readonly string[] = []): void {
  if (text !== undefined) return writeUserFile(path, Buffer.from(text));
  removeFile(path);
  made.forEach(removeIfEmpty);
}
