import { resolve } from 'node:path';
import { errorCode, errorMessage, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { isUtf16 } from '../base/text.js';
import { exists } from '../gate/look.js';
import { MIB, readPlainFile } from '../gate/read.js';
import { writablePath } from '../gate/writable.js';
import { writeUserFile } from '../gate/write.js';

const SIZE_LIMIT = 16 * MIB;

/** The real path of a file in the project, unless there is a link on the way. */
export const inWorktree = (worktree: string, name: string): string => writablePath(resolve(worktree, name));

/** As Latin-1, so that every byte comes back as it was, whatever the file's encoding. */
export function readBytes(file: string): string | undefined {
  if (!exists(file)) return undefined;
  let bytes: string;
  try {
    bytes = readPlainFile(file, SIZE_LIMIT).toString('latin1');
  } catch (error) {
    if (errorCode(error)) throw error;
    throw new UserError(`cannot use ${abbreviateHome(file)}: ${errorMessage(error)}. Move it away.`);
  }
  if (isUtf16(bytes)) throw new UserError(`${abbreviateHome(file)} is not UTF-8 text. Save it as UTF-8.`);
  return bytes;
}

export const toBytes = (text: string): string => Buffer.from(text).toString('latin1');

export function writeBytes(file: string, bytes: string, newMode?: number): void {
  writeUserFile(file, Buffer.from(bytes, 'latin1'), newMode);
}
