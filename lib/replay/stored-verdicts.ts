import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { listFolder, writeIfChanged } from '../base/files.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';
import type { Repository } from '../git/repository.js';
import { FORMAT_VERSION, readStored, Version } from '../user/stored.js';

/** What a replay learned about an entry. It is kept with the user, where a sandbox cannot forge or erase it. */
const StoredVerdict = v.object({ state: v.picklist(['started', 'failed', 'held']), reason: v.string() });
export type StoredVerdict = v.InferOutput<typeof StoredVerdict>;

/** Keyed by the hash of the entry's file. */
export type StoredVerdicts = Record<string, StoredVerdict>;

const VerdictsFile = v.object({ version: Version, worktree: v.string(), marks: v.record(v.string(), StoredVerdict) });

const verdictsDir = (): string => join(stateDir(), 'repositories');
export const repositoryKey = (commonDir: string): string => sha256(commonDir).slice(0, 16);
const verdictsFile = (commonDir: string): string => join(verdictsDir(), `${repositoryKey(commonDir)}.json`);

export function readVerdicts(commonDir: string): StoredVerdicts {
  return readStored(VerdictsFile, verdictsFile(commonDir))?.marks ?? {};
}

/** Starts from what is on disk, since `rw drop` does not wait for a replay's lock. Returns the new ones. */
export function changeVerdicts(
  { commonDir, worktree }: Repository,
  change: (verdicts: StoredVerdicts) => void,
): StoredVerdicts {
  const marks = readVerdicts(commonDir);
  change(marks);
  writeIfChanged(verdictsFile(commonDir), `${JSON.stringify({ version: FORMAT_VERSION, worktree, marks })}\n`, 0o600);
  return marks;
}

/** Every repository in which a replay has found a queue, trusted or not. */
export function visitedWorktrees(): string[] {
  return listFolder(verdictsDir()).flatMap(
    (name) => attempt(() => readStored(VerdictsFile, join(verdictsDir(), name))?.worktree) ?? [],
  );
}
