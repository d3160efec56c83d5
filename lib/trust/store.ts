import { join } from 'node:path';
import * as v from 'valibot';
import { configDir, dataDir } from '../base/paths.js';
import { writeAtomically } from '../gate/write.js';
import { readStored, updateStored, Version } from '../user/stored.js';

/** What a routine push may not have, and the key "always, here" allows. */
export const ALLOWANCES = ['default-branch', 'tag', 'other-remote'] as const;

const Trust = v.pipe(
  v.object({
    commonDir: v.string(),
    worktree: v.string(),
    /** Every URL that rw may contact unasked. */
    urls: v.array(v.string()),
    /** Those of them that it may push to, which are one remote's. */
    pushUrls: v.optional(v.array(v.string())),
    names: v.optional(v.array(v.object({ url: v.string(), remote: v.string() })), []),
    only: v.array(v.string()),
    allows: v.optional(v.array(v.picklist(ALLOWANCES)), []),
    /** The other repositories' object stores that the user has accepted. */
    alternates: v.optional(v.array(v.string()), []),
    /** One hash a setting, so that a hold can name what changed without rw keeping any value. */
    fingerprint: v.array(v.tuple([v.string(), v.string()])),
    /** The digests of the entries that were queued when this trust was given. It releases none of them. */
    queuedBefore: v.optional(v.array(v.string()), []),
  }),
  // The first releases stored no choice, and of several URLs any may be the wrong one.
  v.transform((trust) => ({ ...trust, pushUrls: trust.pushUrls ?? (trust.urls.length === 1 ? trust.urls : []) })),
);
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
  writeAtomically(watchFile(), `${lines.join('\n')}\n`);
}
