// What rw has granted, with just enough to take it back. It holds no copy of the user's text: a settings file may
// have tokens in it.

import { join } from 'node:path';
import * as v from 'valibot';
import { ACCESS_KINDS } from '../agents/cures.js';
import { CAPABILITIES, DETAILS } from '../agents/needs.js';
import { configDir } from '../base/paths.js';
import { exists } from '../gate/look.js';
import { removeFile } from '../gate/write.js';
import { repositoryOf, vouchedWorktrees } from '../git/repository.js';
import { readStored, updateStored, Version } from '../user/stored.js';

const Key = v.array(v.string());

const StoredNeed = v.object({
  capability: v.picklist(CAPABILITIES),
  resource: v.nullable(v.string()),
  detail: v.optional(v.picklist(DETAILS)),
  isFolder: v.optional(v.boolean()),
  isKnown: v.optional(v.boolean()),
  variables: v.optional(v.record(v.string(), v.string())),
});

/** One line of the table that the user said yes to. */
const GrantedItem = v.object({
  /** The common git directory. */
  repository: v.string(),
  id: v.string(),
  kind: v.picklist(ACCESS_KINDS),
  values: v.array(v.string()),
  why: v.string(),
  grantedAt: v.string(),
  /** What it was granted for, from which a new worktree gets the same. */
  needs: v.array(StoredNeed),
});
export type GrantedItem = v.InferOutput<typeof GrantedItem>;

const Edit = v.object({
  key: Key,
  /** The entry that was added to a list. Without it, the key went from `was` to `is`, and a missing one means unset. */
  added: v.optional(v.string()),
  was: v.optional(v.unknown()),
  is: v.optional(v.unknown()),
  /** The items that need it, by `ownerOf`. An edit without any serves them all, as the choice of a profile does. */
  owners: v.array(v.string()),
});
export type Edit = v.InferOutput<typeof Edit>;

const GrantedFile = v.object({
  path: v.string(),
  agent: v.string(),
  /** For a file in a linked worktree, which git may move: that worktree's git directory, and its top. */
  worktree: v.optional(v.object({ gitDir: v.string(), top: v.string() })),
  /** Where rw made the file: the folders that it made for it. */
  created: v.nullable(v.array(v.string())),
  items: v.array(GrantedItem),
  edits: v.array(Edit),
  /** The tables and lists that rw added. */
  made: v.array(Key),
  /** The hash of the text that rw left, and what to cut and insert at which offsets to get the user's text from it. */
  sha256: v.string(),
  splices: v.array(v.tuple([v.number(), v.number(), v.string()])),
});
export type GrantedFile = v.InferOutput<typeof GrantedFile>;

export const grantsFile = (): string => join(configDir(), 'grants.json');

export const ownerOf = ({ repository, id }: Pick<GrantedItem, 'repository' | 'id'>): string => `${repository} ${id}`;

function followMove(file: GrantedFile): GrantedFile {
  const { gitDir = '', top = '' } = file.worktree ?? {};
  if (!file.worktree || exists(top)) return file;
  const now = vouchedWorktrees(repositoryOf(top, gitDir)).find((other) => other.gitDir === gitDir)?.worktree;
  if (now === undefined) return file;
  const move = (path: string): string => now + path.slice(top.length);
  return { ...file, path: move(file.path), created: file.created?.map(move) ?? null, worktree: { gitDir, top: now } };
}

export function readGrantedFiles(): GrantedFile[] {
  const stored = readStored(v.object({ version: Version, files: v.array(GrantedFile) }), grantsFile());
  return stored?.files.map(followMove) ?? [];
}

/** Without `record`, rw has nothing left in that file. */
export function saveFileRecord(path: string, record: GrantedFile | undefined): Promise<void> {
  return updateStored(
    grantsFile(),
    () => ({ files: [...readGrantedFiles().filter((file) => file.path !== path), ...(record ? [record] : [])] }),
    () => readGrantedFiles().length === 0 && removeFile(grantsFile()),
  );
}
