// Which ranges a download has settled for this repository. An install in its sandbox can rely on the user's store for those.

import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { writeAtomically } from '../gate/write.js';
import type { Repository } from '../git/repository.js';
import { FORMAT_VERSION, readStored, Version } from '../user/stored.js';

const KEPT_MS = 86_400_000;

const Downloaded = v.object({ version: Version, ranges: v.record(v.string(), v.number()) });

const fileOf = ({ commonDir }: Repository): string => join(commonDir, 'rw/downloaded.json');

function recent(repository: Repository): [range: string, time: number][] | undefined {
  const stored = attempt(() => readStored(Downloaded, fileOf(repository)));
  return stored && Object.entries(stored.ranges).filter(([, time]) => time > Date.now() - KEPT_MS);
}

/** Each as NAME@RANGE, from the last day. Undefined if there has never been a download. */
export const downloadedRanges = (repository: Repository): string[] | undefined =>
  recent(repository)?.map(([range]) => range);

export function noteDownloaded(repository: Repository, ranges: readonly string[]): void {
  const all = [...(recent(repository) ?? []), ...ranges.map((range) => [range, Date.now()] as const)];
  writeAtomically(
    fileOf(repository),
    `${JSON.stringify({ version: FORMAT_VERSION, ranges: Object.fromEntries(all) })}\n`,
    { sync: false },
  );
}
