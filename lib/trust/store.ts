import { join } from 'node:path';
import * as v from 'valibot';
import { configDir, dataDir } from '../base/paths.js';
import { writeDurably } from '../gate/write.js';
import { readStored, updateStored, Version } from '../user/stored.js';

const Trust = v.object({
  commonDir: v.string(),
  worktree: v.string(),
  urls: v.array(v.string()),
  only: v.array(v.string()),
  /** One hash a setting, so that a hold can name what changed without rw keeping any value. */
  fingerprint: v.array(v.tuple([v.string(), v.string()])),
});
export type Trust = v.InferOutput<typeof Trust>;

export const trustFile = (): string => join(configDir(), 'trust.json');

/** The trusted repositories again, in a form that the prompt hook can read with builtins. */
export const watchFile = (): string => join(dataDir(), 'watch');

export function readTrusts(): Trust[] {
  return readStored(v.object({ version: Version, repositories: v.array(Trust) }), trustFile())?.repositories ?? [];
}

/** Records `trust` for a repository, or with null withdraws it. */
export async function writeTrust(commonDir: string, trust: Trust | null): Promise<void> {
  const others = (): Trust[] => readTrusts().filter((other) => other.commonDir !== commonDir);
  // The watch file comes last: it wakes the prompt hooks, which must find the new trust in place.
  await updateStored(trustFile(), () => ({ repositories: [...others(), ...(trust ? [trust] : [])] }), writeWatchFile);
}

export function writeWatchFile(): void {
  const lines = ['version 1', ...readTrusts().flatMap((trust) => [trust.commonDir, trust.worktree])];
  writeDurably(watchFile(), `${lines.join('\n')}\n`);
}
