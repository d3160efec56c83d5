// What rw has granted, and taking it back.

import { groupBy, unique } from '../base/lists.js';
import { exists } from '../gate/look.js';
import { takeOut } from './edits.js';
import { letIntoGit } from './out-of-git.js';
import { putSettingsText, readSettingsText } from './settings-file.js';
import { ownerOf, readGrantedFiles, saveFileRecord, type GrantedFile, type GrantedItem } from './store.js';

export type Granted = GrantedItem & { files: GrantedFile[] };

const EMPTY = /^\s*(\{\s*\}\s*)?$/;

/** Without `commonDir`, those of every repository. A file that is gone, as with its worktree, grants nothing. */
export function listGranted(commonDir?: string, agent?: string): Granted[] {
  const pairs = readGrantedFiles()
    .filter((file) => exists(file.path) && (agent === undefined || file.agent === agent))
    .flatMap((file) => file.items.map((item) => ({ file, item })))
    .filter(({ item }) => commonDir === undefined || item.repository === commonDir);
  return [...groupBy(pairs, ({ item }) => [ownerOf(item)]).values()].map((same) => ({
    ...(same[0] as (typeof pairs)[number]).item,
    values: unique(same.flatMap(({ item }) => item.values)),
    files: same.map(({ file }) => file),
  }));
}

export interface Removal {
  record: GrantedFile;
  before: string | undefined;
  /** Undefined where the file goes. */
  after: string | undefined;
  rest: GrantedFile | undefined;
}

export async function planRemoval(record: GrantedFile, gone: readonly string[]): Promise<Removal> {
  const before = readSettingsText(record.path);
  if (before === undefined) return { record, before, after: undefined, rest: undefined };
  const { text, record: rest } = await takeOut(record, before, gone);
  return { record, before, after: !rest && record.created && EMPTY.test(text) ? undefined : text, rest };
}

/** The file comes first: a record of edits that are gone does no harm. */
export async function carryOut({ record, before, after, rest }: Removal): Promise<void> {
  if (after !== before) putSettingsText(record.path, after, record.created ?? []);
  await saveFileRecord(record.path, rest);
  if (!rest) await letIntoGit(record);
}

/** Drops the records of files that are gone, as with a removed worktree, and gives their paths. */
export async function forgetGone(commonDirs: readonly string[]): Promise<string[]> {
  const gone = readGrantedFiles().filter(
    ({ path, items }) => !exists(path) && items.every(({ repository }) => commonDirs.includes(repository)),
  );
  for (const record of gone) await carryOut({ record, before: undefined, after: undefined, rest: undefined });
  return gone.map(({ path }) => path);
}
