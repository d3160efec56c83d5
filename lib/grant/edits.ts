// Changing a settings file so that each item can be taken out again. Text and records go in, and come out.

import { isDeepStrictEqual } from 'node:util';
import { diffWordsWithSpace } from 'diff';
import { parseAnySettings } from '../agents/parse-settings.js';
import { changeSettings, valueAt, type SettingChange } from '../agents/settings-text.js';
import { sha256 } from '../base/hash.js';
import { unique } from '../base/lists.js';
import { ownerOf, type Edit, type GrantedFile } from './store.js';

export type OwnedChange = SettingChange & { owners: string[] };

const isSameEdit = (one: Edit, other: Edit): boolean =>
  isDeepStrictEqual([one.key, one.added, one.is], [other.key, other.added, other.is]);

const startsWith = (key: readonly string[], start: readonly string[]): boolean =>
  isDeepStrictEqual(key.slice(0, start.length), start);

/** Notes how to get from the text that rw leaves to the text without any of its edits. */
export function seal(record: GrantedFile, text: string, original: string): GrantedFile {
  const splices: GrantedFile['splices'] = [];
  let offset = 0;
  for (const { added, removed, value } of diffWordsWithSpace(text, original)) {
    if (added || removed) splices.push([offset, removed ? value.length : 0, added ? value : '']);
    if (!added) offset += value.length;
  }
  return { ...record, sha256: sha256(text), splices };
}

/** A value that the user has changed since is theirs, and stays. */
async function revert({ path, made }: GrantedFile, text: string, edits: readonly Edit[]): Promise<string> {
  const current = async (key: readonly string[]): Promise<unknown> => valueAt(await parseAnySettings(path, text), key);
  for (const { key, added, was, is } of edits.toReversed()) {
    const value = await current(key);
    const isAsLeft = added === undefined ? value === is : Array.isArray(value) && value.includes(added);
    if (isAsLeft)
      text = await changeSettings(path, text, [added === undefined ? { key, set: was } : { key, without: added }]);
  }
  for (const key of made.toSorted((one, other) => other.length - one.length)) {
    const value = await current(key);
    if (typeof value === 'object' && value !== null && Object.keys(value).length === 0)
      text = await changeSettings(path, text, [{ key, set: undefined }]);
  }
  return text;
}

/** The file as it would be without rw: byte for byte, unless someone has edited it since. */
export async function originalOf(record: GrantedFile, text: string): Promise<string> {
  if (sha256(text) === record.sha256)
    return record.splices.reduceRight((rest, [at, cut, put]) => rest.slice(0, at) + put + rest.slice(at + cut), text);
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

/** Whether the group is the very table or list that the key is in. */
const isHeldBy = (key: readonly string[], group: readonly string[]): boolean =>
  group.length >= key.length - 1 && startsWith(key, group);

/** Adds to the record what these changes do to the text. */
export async function noteChanges(
  record: GrantedFile,
  text: string,
  changes: readonly OwnedChange[],
): Promise<GrantedFile> {
  const data = await parseAnySettings(record.path, text);
  const [edits, made] = [structuredClone(record.edits), [...record.made]];
  for (const { owners, ...change } of changes) {
    const { key } = change;
    const was = valueAt(data, key);
    const edit: Edit =
      'add' in change
        ? { key, added: change.add, owners }
        : { key, was, is: 'set' in change ? change.set : undefined, owners };
    const known = edits.find((other) => isSameEdit(other, edit));
    const isSoAlready = 'add' in change ? Array.isArray(was) && was.includes(change.add) : was === edit.is;
    if (known) known.owners = known.owners.length === 0 ? [] : unique([...known.owners, ...owners]);
    else if (!isSoAlready) edits.push(edit);
    for (let depth = 1; depth < key.length + Number('add' in change); depth++) {
      const group = key.slice(0, depth);
      if (valueAt(data, group) === undefined && !made.some((other) => isDeepStrictEqual(other, group)))
        made.push(group);
    }
  }
  return { ...record, edits, made };
}

/** Takes these items out. No record is left once the last one is gone. */
export async function takeOut(
  record: GrantedFile,
  text: string,
  gone: readonly string[],
): Promise<{ text: string; record?: GrantedFile }> {
  const original = await originalOf(record, text);
  const items = record.items.filter((item) => !gone.includes(ownerOf(item)));
  if (items.length === 0) return { text: original };
  const unneeded = record.edits.filter(({ owners }) => owners.length > 0 && owners.every((one) => gone.includes(one)));
  const edits = record.edits
    .filter((edit) => !unneeded.includes(edit))
    .map((edit) => ({ ...edit, owners: edit.owners.filter((owner) => !gone.includes(owner)) }));
  const after = await revert(record, text, unneeded);
  return { text: after, record: seal({ ...record, items, edits }, after, original) };
}
