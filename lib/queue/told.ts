// What the wrappers have named lately, so that an outer wrapper or an agent's hook does not name it again. The
// sandbox can write it, but that only suppresses advice.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { readText } from '../gate/read.js';
import { writeAtomically } from '../gate/write.js';
import type { Repository } from '../git/repository.js';
import { FORMAT_VERSION, parseVersioned, Version } from '../user/stored.js';
import { isBehindLink, readablePlaces, writeSomewhere } from './places.js';

const KEPT = 50;

const Topic = v.object({
  /** A capability, or `release` for the way round a release tool. */
  about: v.string(),
  resource: v.nullable(v.string()),
});
export type Topic = v.InferOutput<typeof Topic>;
const Told = v.object({ version: Version, told: v.array(v.object({ ...Topic.entries, time: v.number() })) });

/** `since` is in milliseconds. */
export function toldSince(repository: Repository | undefined, since: number): (Topic & { time: number })[] {
  return (repository ? readablePlaces(repository) : [])
    .filter((place) => !isBehindLink(place, 'advice'))
    .map(({ folder }) => join(folder, 'advice/told.json'))
    .flatMap((file) => attempt(() => parseVersioned(Told, readText(file, 2 ** 17)).told) ?? [])
    .filter(({ time }) => time >= since);
}

export function keepTold(repository: Repository, topics: readonly Topic[]): void {
  const told = [...toldSince(repository, 0), ...topics.map((topic) => ({ ...topic, time: Date.now() }))];
  const text = `${JSON.stringify({ version: FORMAT_VERSION, told: told.toSorted((a, b) => a.time - b.time).slice(-KEPT) })}\n`;
  attempt(() =>
    writeSomewhere(repository, 'advice', (folder) => writeAtomically(join(folder, 'told.json'), text, { sync: false })),
  );
}
