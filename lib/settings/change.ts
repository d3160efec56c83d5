import { parseTree, type Node } from 'jsonc-parser';
import { putIntoJson } from './append.js';
import { BOM, isTable, lineAt, parseSettings, parseToml, refuse, type Table } from './parse.js';
import { removeFromJson, removeFromToml } from './remove.js';

/** A number in it is a place in a list. */
export type Key = readonly (string | number)[];

/** `add` is for a list's entries. `set` replaces what is there, or as undefined removes it. */
export type SettingChange = { key: Key } & ({ add: string | object } | { set: unknown });

const AS_SECTIONS = { inlineTableStart: 9 };
/** The header of a table that holds only the table after it. */
const IDLE_HEADER = /^\[(.+)\]\r?\n\r?\n(?=\[\1\.)/gm;

export function valueAt(data: unknown, key: Key): unknown {
  const inner = (value: unknown, part: Key[number]): unknown =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, part) ? (value as Table)[part] : undefined;
  return key.reduce(inner, data);
}

/** The table or list that holds the key's last part. Missing tables are made. */
function parentOf(file: string, data: Table, key: Key): Table {
  return key.slice(0, -1).reduce<Table>((table, part, depth) => {
    const child = table[part] === undefined ? (table[part] = {}) : table[part];
    const isList = Array.isArray(child) && typeof key[depth + 1] === 'number';
    if (!isTable(child) && !isList) throw refuse(file, `"${part}" is not a group of settings`);
    return child as Table;
  }, data);
}

export function listAt(file: string, data: Table, key: Key): unknown[] | undefined {
  const list = parentOf(file, data, key)[key.at(-1) ?? ''];
  if (list !== undefined && !Array.isArray(list)) throw refuse(file, `${key.join('.')} is not a list`);
  return list;
}

/** Applies the change to `data`, and returns where in the document the edit goes, unless it is already so. */
function apply(file: string, data: Table, change: SettingChange): [path: Key[number][], value: unknown] | undefined {
  const key = [...change.key];
  const name = key.at(-1) ?? '';
  if ('set' in change) {
    if (JSON.stringify(valueAt(data, key)) === JSON.stringify(change.set)) return undefined;
    const parent = parentOf(file, data, key);
    if (change.set !== undefined) parent[name] = change.set;
    else if (Array.isArray(parent)) parent.splice(Number(name), 1);
    else delete parent[name];
    return [key, change.set];
  }
  const list = listAt(file, data, key);
  if (list?.includes(change.add)) return undefined;
  parentOf(file, data, key)[name] = [...(list ?? []), change.add];
  return list ? [[...key, -1], change.add] : [key, [change.add]];
}

/** Of two copies of a key the agent takes the last, and an edit would go to the first. */
function refuseDuplicates(file: string, text: string, key: Key): void {
  let node: Node | undefined = parseTree(text, [], { allowTrailingComma: true });
  for (const part of key) {
    const copies: Node[] = node?.children?.filter(({ children }) => children?.[0]?.value === part) ?? [];
    if (copies.length > 1) {
      const line = lineAt(text, copies.at(-1)?.offset ?? 0);
      throw refuse(file, `"${part}" is set more than once, and only the last one counts, on line ${line}`);
    }
    node = copies[0]?.children?.[1];
  }
}

function changeJson(file: string, text: string, changes: readonly SettingChange[]): string {
  const start = text.trim() === '' ? '{}\n' : text;
  const data = parseSettings(file, start);
  const edited = changes.reduce((current, change) => {
    refuseDuplicates(file, current, change.key);
    const edit = apply(file, data, change);
    if (!edit) return current;
    return edit[1] === undefined ? removeFromJson(current, edit[0]) : putIntoJson(current, ...edit);
  }, start);
  return edited === start ? text : edited;
}

async function changeToml(file: string, text: string, changes: readonly SettingChange[]): Promise<string> {
  const toml = await import('@decimalturn/toml-patch');
  const data = await parseToml(file, text);
  let [edited, isBehind] = [text, false];
  for (const change of changes) {
    const edit = apply(file, data, change);
    if (!edit) continue;
    const name = change.key.at(-1);
    const isRemoval = 'set' in change && change.set === undefined && typeof name === 'string' && !isBehind;
    const rest: string | undefined = isRemoval ? removeFromToml(edited, name, data, toml.parse) : undefined;
    if (rest === undefined) isBehind = true;
    else edited = rest;
  }
  if (!isBehind) return edited;
  const whole = edited.trim() === '' ? toml.stringify(data, AS_SECTIONS) : toml.patch(edited, data, AS_SECTIONS);
  return whole.replace(IDLE_HEADER, (header) => (text.includes(header.trim()) ? header : ''));
}

/** The text of a JSON or TOML settings file with the changes made, and its comments, order and other keys kept. */
export async function changeSettings(file: string, text: string, changes: readonly SettingChange[]): Promise<string> {
  const body = text.replace(BOM, '');
  const changed = file.endsWith('.toml') ? await changeToml(file, body, changes) : changeJson(file, body, changes);
  return text.slice(0, text.length - body.length) + changed;
}
