// What a remote or a command answered. It lies with its repository, where no other project's sandbox need look. The log and
// the news have only its hash, so a sandbox can remove it and cannot forge it.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { readSmallText } from '../gate/read.js';
import { removeFile, writeAtomically } from '../gate/write.js';
import { FORMAT_VERSION, parseVersioned, Version } from '../user/stored.js';

const Results = v.object({ version: Version, lines: v.array(v.string()) });

const fileOf = (commonDir: string, hash: string): string => join(commonDir, 'rw/results', `${hash}.json`);

/** Gives the hash. Undefined where there are no lines, or they cannot be written. */
export function keepResults(commonDir: string, lines: readonly string[]): string | undefined {
  if (lines.length === 0) return undefined;
  const text = `${JSON.stringify({ version: FORMAT_VERSION, lines })}\n`;
  return attempt(() => {
    writeAtomically(fileOf(commonDir, sha256(text)), text, { mode: 0o600, sync: false });
    return sha256(text);
  });
}

export function readResults(commonDir: string, hash: string): string[] | undefined {
  const text = readSmallText(fileOf(commonDir, hash));
  return text !== undefined && sha256(text) === hash ? attempt(() => parseVersioned(Results, text).lines) : undefined;
}

export const forgetResults = (commonDir: string, hash: string): void =>
  attempt(() => removeFile(fileOf(commonDir, hash)));
