import { join } from 'node:path';
import * as v from 'valibot';
import { CAPABILITIES, DETAILS } from '../agents/needs.js';
import { attempt } from '../base/errors.js';
import { sha256 } from '../base/hash.js';
import { isForSettings } from '../diagnose/confirm.js';
import type { Diagnosis } from '../diagnose/types.js';
import { readText } from '../gate/read.js';
import { writeIfChanged } from '../gate/write.js';
import type { Repository } from '../git/repository.js';
import { FORMAT_VERSION, parseVersioned, Version } from '../user/stored.js';
import { isBehindLink, jsonFiles, readablePlaces, writeSomewhere } from './places.js';

const RECORD_LIMIT = 200;

const DenialRecord = v.object({
  version: Version,
  agent: v.pipe(v.string(), v.maxLength(64)),
  capability: v.picklist(CAPABILITIES),
  resource: v.nullable(v.pipe(v.string(), v.maxLength(1024))),
  /** For a path: whether it is known to be a folder. */
  isFolder: v.boolean(),
  detail: v.optional(v.picklist(DETAILS)),
});
export type DenialRecord = v.InferOutput<typeof DenialRecord>;

export function readDenials(repository: Repository): DenialRecord[] {
  return readablePlaces(repository)
    .filter((place) => !isBehindLink(place, 'denials'))
    .flatMap((place) => jsonFiles(place, 'denials').slice(0, RECORD_LIMIT))
    .flatMap((file) => attempt(() => parseVersioned(DenialRecord, readText(file, 2 ** 20))) ?? []);
}

/** Keeps a denial for `rw grant`, where the repository can be written to. */
function recordDenial(repository: Repository, denial: Omit<DenialRecord, 'version'>): void {
  const text = `${JSON.stringify({ version: FORMAT_VERSION, ...denial })}\n`;
  const stored = readablePlaces(repository).flatMap((place) => jsonFiles(place, 'denials'));
  if (stored.length >= RECORD_LIMIT) return;
  const name = `${sha256(text).slice(0, 16)}.json`;
  attempt(() => writeSomewhere(repository, 'denials', (folder) => writeIfChanged(join(folder, name), text)));
}

export function recordDenials(repository: Repository | undefined, { sandbox, findings }: Diagnosis): void {
  if (!repository || sandbox === null) return;
  for (const { capability, resource, isFolder = false, detail } of findings.filter(isForSettings)) {
    recordDenial(repository, { agent: sandbox, capability, resource, isFolder, detail });
  }
}
