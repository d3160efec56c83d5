import { basename } from 'node:path';
import * as v from 'valibot';
import { errorCode, errorMessage, UserError } from '../base/errors.js';
import { MIB, readText } from '../gate/read.js';
import { writeSettingsFile } from '../gate/write.js';
import { withLock } from './lock.js';

export const FORMAT_VERSION = 1;
export const Version = v.literal(FORMAT_VERSION);

/** Parses any of rw's stored formats. The error's message says what is wrong with the text. */
export function parseVersioned<S extends v.GenericSchema>(schema: S, text: string): v.InferOutput<S> {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    // JSON.parse's own message quotes the text, which may hold a secret.
    throw new Error('it is cut short or is not JSON');
  }
  const version = (data as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new Error(`it has format version ${version}, which needs a newer rw-flush`);
  }
  return validate(schema, data);
}

export function validate<S extends v.GenericSchema>(schema: S, data: unknown): v.InferOutput<S> {
  const result = v.safeParse(schema, data, { abortEarly: true });
  if (result.success) return result.output;
  const field = v.getDotPath(result.issues[0]);
  throw new Error(field ? `its field ${JSON.stringify(field.slice(0, 60))} is not valid` : 'its content is not valid');
}

/** Reads a file in the user's own folders, without conf: that needs a writable home, and is slow to load. */
export function readStored<S extends v.GenericSchema>(schema: S, file: string): v.InferOutput<S> | undefined {
  try {
    return parseVersioned(schema, readText(file, 256 * MIB));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return undefined;
    throw new UserError(`cannot use ${file}: ${errorMessage(error)}. Mend the file, or move it away.`);
  }
}

/** Replaces the file's content. Both callbacks run under a lock, which conf does not have. */
export async function updateStored(
  file: string,
  change: () => Record<string, unknown>,
  afterwards?: () => void,
): Promise<void> {
  const outcome = await withLock(basename(file, '.json'), 10_000, async () => {
    await writeSettingsFile(file, { version: FORMAT_VERSION, ...change() });
    afterwards?.();
  });
  if (outcome === 'busy') throw new UserError(`another rw is changing ${file}. Try again when it has finished.`);
}
