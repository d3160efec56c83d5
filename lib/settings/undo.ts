// What it takes to get rw's edits out of a settings file again, one owner at a time. It holds no copy of the user's
// text, as a settings file may have tokens in it. Text and records go in, and come out.

import { diffWordsWithSpace } from 'diff';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { sha256 } from '../base/hash.js';
import { unique } from '../base/lists.js';
import { changeSettings, valueAt, type Key, type SettingChange } from './change.js';
import { findOwnHook, serverOf } from './hooks.js';
import { parseAnySettings } from './parse.js';

const StoredKey = v.array(v.string());

const Edit = v.object({
  key: StoredKey,
  /** What was added to a list: a string, or rw's hook. Otherwise the key went from `was` to `is`, where missing means unset. */
  added: v.optional(v.string()),
  isHook: v.optional(v.boolean()),
  /** For a hook that calls an MCP server. */
  server: v.optional(v.string()),
  was: v.optional(v.unknown()),
  is: v.optional(v.unknown()),
  /** An edit without any serves them all, as the choice of a profile does. */
  owners: v.array(v.string()),
});
type Edit = v.InferOutput<typeof Edit>;

export const EditRecord = v.object({
  path: v.string(),
  edits: v.array(Edit),
  /** The tables and lists that rw added. */
  made: v.array(StoredKey),
  /** The hash of the text that rw left, and what to cut and insert at which offsets to get the user's text from it. */
  sha256: v.string(),
  splices: v.array(v.tuple([v.number(), v.number(), v.string()])),
});
export type EditRecord = v.InferOutput<typeof EditRecord>;

/** A change without `owners` renews what rw wrote before, and is not noted. */
export type OwnedChange = SettingChange & { owners?: string[] };

const isSameEdit = (one: Edit, other: Edit): boolean =>
  isDeepStrictEqual([one.key, one.added, one.is, one.server], [other.key, other.added, other.is, other.server]);

/** Notes how to get from the text that rw leaves to the text without any of its edits. */
export function seal<R extends EditRecord>(record: R, text: string, original: string): R {
  const splices: EditRecord['splices'] = [];
  let offset = 0;
  for (const { added, removed, value } of diffWordsWithSpace(text, original)) {
    if (added || removed) splices.push([offset, removed ? value.length : 0, added ? value : '']);
    if (!added) offset += value.length;
  }
  return { ...record, sha256: sha256(text), splices };
}

/** Undefined where someone has edited the file since. */
export function unseal({ sha256: hash, splices }: EditRecord, text: string): string | undefined {
  if (sha256(text) !== hash) return undefined;
  return splices.reduceRight((rest, [at, cut, put]) => rest.slice(0, at) + put + rest.slice(at + cut), text);
}

/** A value that the user has changed since is theirs, and stays. */
function inverseOf({ key, added, isHook, server, was, is }: Edit, value: unknown): SettingChange[] {
  const hook = isHook ? findOwnHook(value, server) : undefined;
  if (hook) return [{ key: [...key, ...(hook.isAlone ? [hook.at[0]] : hook.path)], set: undefined }];
  if (added === undefined) return !isHook && value === is ? [{ key, set: was }] : [];
  const index = Array.isArray(value) ? value.lastIndexOf(added) : -1;
  return index < 0 ? [] : [{ key: [...key, index], set: undefined }];
}

export async function revert({ path, made }: EditRecord, text: string, edits: readonly Edit[]): Promise<string> {
  const current = async (key: Key): Promise<unknown> => valueAt(await parseAnySettings(path, text), key);
  for (const edit of edits.toReversed())
    text = await changeSettings(path, text, inverseOf(edit, await current(edit.key)));
  for (const key of made.toSorted((one, other) => other.length - one.length)) {
    const value = await current(key);
    if (typeof value === 'object' && value !== null && Object.keys(value).length === 0)
      text = await changeSettings(path, text, [{ key, set: undefined }]);
  }
  return text;
}

/** Whether the group is the very table or list that the key is in. */
const isHeldBy = (key: Key, group: Key): boolean =>
  group.length >= key.length - 1 && isDeepStrictEqual(key.slice(0, group.length), group);

/** The file as it would be without rw: byte for byte, unless someone has edited it since. */
export async function originalOf(record: EditRecord, text: string): Promise<string> {
  const exact = unseal(record, text);
  if (exact !== undefined) return exact;
  const bare = await revert(record, text, record.edits);
  // What the user has put into a profile of rw's works only as long as the profile does.
  const data = await parseAnySettings(record.path, bare);
  const shared = record.edits.filter(({ owners }) => owners.length === 0);
  const isBuiltOn = record.made.some(
    (group) => group.length > 0 && valueAt(data, group) !== undefined && shared.some(({ key }) => isHeldBy(key, group)),
  );
  const owned = record.edits.filter((edit) => !shared.includes(edit));
  return isBuiltOn ? revert(record, text, owned) : bare;
}

function editOf(change: SettingChange, was: unknown, owners: string[]): Edit {
  const key = change.key.map(String);
  if ('set' in change) return { key, was, is: change.set, owners };
  return typeof change.add === 'string'
    ? { key, added: change.add, owners }
    : { key, isHook: true, server: serverOf(change.add), owners };
}

/** Adds to the record what these changes do to the text. */
export async function noteChanges<R extends EditRecord>(
  record: R,
  text: string,
  changes: readonly OwnedChange[],
): Promise<R> {
  const data = await parseAnySettings(record.path, text);
  const [edits, made] = [structuredClone(record.edits), [...record.made]];
  for (const { owners, ...change } of changes) {
    if (!owners) continue;
    const was = valueAt(data, change.key);
    const edit = editOf(change, was, owners);
    const known = edits.find((other) => isSameEdit(other, edit));
    const isSoAlready = 'add' in change ? Array.isArray(was) && was.includes(change.add) : was === edit.is;
    if (known) known.owners = known.owners.length === 0 ? [] : unique([...known.owners, ...owners]);
    else if (!isSoAlready) edits.push(edit);
    for (let depth = 1; depth < edit.key.length + Number('add' in change); depth++) {
      const group = edit.key.slice(0, depth);
      if (valueAt(data, group) === undefined && !made.some((other) => isDeepStrictEqual(other, group)))
        made.push(group);
    }
  }
  return { ...record, edits, made };
}

export const ownersOf = ({ edits }: EditRecord): string[] => unique(edits.flatMap(({ owners }) => owners));

/** Takes out what only these owners need. No record is left once the last owner is gone. */
export async function takeOut<R extends EditRecord>(
  record: R,
  text: string,
  isGone: (owner: string) => boolean,
): Promise<{ text: string; record?: R }> {
  const original = await originalOf(record, text);
  if (ownersOf(record).every(isGone)) return { text: original };
  const unneeded = record.edits.filter(({ owners }) => owners.length > 0 && owners.every(isGone));
  const edits = record.edits
    .filter((edit) => !unneeded.includes(edit))
    .map((edit) => ({ ...edit, owners: edit.owners.filter((owner) => !isGone(owner)) }));
  const after = await revert(record, text, unneeded);
  return { text: after, record: seal({ ...record, edits }, after, original) };
}
