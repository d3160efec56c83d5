import { join } from 'node:path';
import * as v from 'valibot';
import { attempt } from '../base/errors.js';
import { listFolder, writeIfChanged } from '../base/files.js';
import { sha256 } from '../base/hash.js';
import { stateDir } from '../base/paths.js';
import { FORMAT_VERSION, readStored, Version } from './stored.js';

/** What a replay learned about an entry. It is kept with the user, where a sandbox cannot forge or erase it. */
const Mark = v.object({ state: v.picklist(['started', 'failed', 'held']), reason: v.string() });
export type Mark = v.InferOutput<typeof Mark>;

/** Keyed by the hash of the entry's file. */
export type Marks = Record<string, Mark>;

const MarksFile = v.object({ version: Version, worktree: v.string(), marks: v.record(v.string(), Mark) });

const marksDir = (): string => join(stateDir(), 'repositories');
export const repositoryKey = (commonDir: string): string => sha256(commonDir).slice(0, 16);
const marksFile = (commonDir: string): string => join(marksDir(), `${repositoryKey(commonDir)}.json`);

export function readMarks(commonDir: string): Marks {
  return readStored(MarksFile, marksFile(commonDir))?.marks ?? {};
}

/** Starts from what is on disk, since `rw drop` does not wait for a replay's lock. Returns the new marks. */
export function changeMarks(
  { commonDir, worktree }: { commonDir: string; worktree: string },
  change: (marks: Marks) => void,
): Marks {
  const marks = readMarks(commonDir);
  change(marks);
  writeIfChanged(marksFile(commonDir), `${JSON.stringify({ version: FORMAT_VERSION, worktree, marks })}\n`, 0o600);
  return marks;
}

/** Every repository in which a replay has found a queue, trusted or not. */
export function visitedWorktrees(): string[] {
  return listFolder(marksDir()).flatMap(
    (name) => attempt(() => readStored(MarksFile, join(marksDir(), name))?.worktree) ?? [],
  );
}
