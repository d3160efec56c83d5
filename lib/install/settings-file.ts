// Every edit of a JSON or TOML file of settings, and its undoing: an agent's hooks and a grant alike.

import { isUtf8 } from 'node:buffer';
import { errorMessage, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { isUtf16 } from '../base/text.js';
import { exists, realPath } from '../gate/look.js';
import { MIB, readPlainFile } from '../gate/read.js';
import { writablePath } from '../gate/writable.js';
import { removeFile, writeUserFile } from '../gate/write.js';
import { findRepository } from '../git/repository.js';
import { changeSettings } from '../settings/change.js';
import { noteChanges, originalOf, ownersOf, seal, takeOut, type OwnedChange } from '../settings/undo.js';
import { creationOf } from './edit.js';
import { ownerOf, type Grant, type SettingsRecord } from './ledger-format.js';
import { changeLedger, readLedger } from './ledger.js';

/** Claude Code keeps its history of each project beside its list of servers. */
const SIZE_LIMIT = 16 * MIB;

/** A file as an edit would leave it. A text is undefined where there is no such file, and a record where rw has nothing in it. */
export interface FileEdit {
  path: string;
  changes: readonly OwnedChange[];
  before: string | undefined;
  after: string | undefined;
  earlier: SettingsRecord | undefined;
  record: SettingsRecord | undefined;
}

/** It throws for a file that rw could not write back as it is. */
export function readSettingsText(path: string): string | undefined {
  if (!exists(writablePath(path))) return undefined;
  let bytes: Buffer;
  try {
    bytes = readPlainFile(path, SIZE_LIMIT);
  } catch (error) {
    throw new UserError(`cannot use ${abbreviateHome(path)}: ${errorMessage(error)}. It was not changed.`);
  }
  const text = bytes.toString();
  if (isUtf16(text) || !isUtf8(bytes))
    throw new UserError(`${abbreviateHome(path)} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

function newRecord(path: string, header: string): SettingsRecord {
  const { worktree: top = '', gitDir, commonDir } = findRepository(path) ?? {};
  const worktree = gitDir && gitDir !== commonDir ? { gitDir, top } : undefined;
  return { path, worktree, created: creationOf(path, header), edits: [], made: [], sha256: '', splices: [] };
}

/** Nothing is written yet. `header` is what a new or blank file starts with. */
export async function planEdit(file: string, changes: readonly OwnedChange[], header = ''): Promise<FileEdit> {
  const path = writablePath(file);
  const before = readSettingsText(path);
  const { settings } = readLedger();
  const isBehindLink = (record: SettingsRecord): boolean => realPath(record.path) === path;
  const earlier =
    settings.find((record) => record.path === path) ?? (before === undefined ? undefined : settings.find(isBehindLink));
  const isKnown = earlier && before !== undefined;
  const text = before?.trim() ? before : (before ?? '') + header;
  const after = await changeSettings(path, text, changes);
  const noted = await noteChanges(isKnown ? earlier : newRecord(path, header), text, changes);
  const original = isKnown ? await originalOf(earlier, before) : (before ?? '');
  const record = ownersOf(noted).length > 0 ? seal(noted, after, original) : undefined;
  return { path, changes, before, after, earlier, record };
}

const withoutBlanks = (text: string): string => text.replace(/\s/g, '');

export async function planRemoval(earlier: SettingsRecord, isGone: (owner: string) => boolean): Promise<FileEdit> {
  const { path, created } = earlier;
  const before = readSettingsText(path);
  if (before === undefined) return { path, changes: [], before, after: undefined, earlier, record: undefined };
  const { text, record } = await takeOut(earlier, before, isGone);
  // An agent lays its settings out anew whenever it saves them.
  const isEmpty = created && ['', '{}', withoutBlanks(created.header)].includes(withoutBlanks(text));
  return { path, changes: [], before, after: !record && isEmpty ? undefined : text, earlier, record };
}

export function saveRecord({ earlier, record }: FileEdit, granted: readonly Grant[] = []): Promise<void> {
  return changeLedger(({ settings, grants }) => ({
    settings: [...settings.filter(({ path }) => path !== (earlier ?? record)?.path), ...(record ? [record] : [])],
    grants: [...grants.filter((grant) => !granted.map(ownerOf).includes(ownerOf(grant))), ...granted],
  }));
}

export function saveText({ path, before, after }: FileEdit): void {
  if (after === before) return;
  if (after === undefined) removeFile(path);
  else writeUserFile(path, Buffer.from(after));
}

/** The record comes first: taking back what was never written does no harm. */
export async function writeEdit(edit: FileEdit, granted: readonly Grant[] = []): Promise<void> {
  await saveRecord(edit, granted);
  try {
    saveText(edit);
  } catch (error) {
    await saveRecord({ ...edit, earlier: edit.record, record: edit.earlier });
    throw error;
  }
}
