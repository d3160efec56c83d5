import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { errorMessage, UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';

type Table = Record<string, unknown>;

/** `value` adds to a list, or with `true` turns a switch on. `set` replaces what is there, or as undefined removes it. */
export type SettingChange = { key: string[]; value: string | true } | { key: string[]; set: unknown };

const AS_SECTIONS = { inlineTableStart: 9 };
const BOM = /^\uFEFF/;
const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function refuse(file: string, why: string): UserError {
  return new UserError(`cannot use ${abbreviateHome(file)}: ${why}. It was not changed; mend it and run this again.`);
}

/** JSON, with the comments and trailing commas that editors allow. */
export function parseSettings(file: string, text: string): Table {
  const errors: ParseError[] = [];
  const data: unknown = parse(text.replace(BOM, ' '), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error)
    throw refuse(file, `${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split('\n').length}`);
  if (!isTable(data)) throw refuse(file, 'it does not hold an object');
  return data;
}

/** The table that holds the key's last part. Missing tables are made. */
function parentOf(file: string, data: Table, key: readonly string[]): Table {
  return key.slice(0, -1).reduce((table, part) => {
    const child = (table[part] ??= {});
    if (!isTable(child)) throw refuse(file, `"${part}" is not a group of settings`);
    return child;
  }, data);
}

export function listAt(file: string, data: Table, key: readonly string[]): unknown[] | undefined {
  const list = parentOf(file, data, key)[key.at(-1) ?? ''];
  if (list !== undefined && !Array.isArray(list)) throw refuse(file, `${key.join('.')} is not a list`);
  return list;
}

/** Applies the change to `data`, and returns where in the document the edit goes, unless it is already so. */
function apply(
  file: string,
  data: Table,
  change: SettingChange,
): [path: (string | number)[], value: unknown] | undefined {
  const { key } = change;
  const table = parentOf(file, data, key);
  const name = key.at(-1) ?? '';
  const wanted = 'set' in change ? change.set : change.value;
  if ('set' in change || wanted === true) {
    if (JSON.stringify(table[name]) === JSON.stringify(wanted)) return undefined;
    if (wanted === undefined) delete table[name];
    else table[name] = wanted;
    return [key, wanted];
  }
  const { value } = change;
  const list = listAt(file, data, key);
  if (list?.includes(value)) return undefined;
  table[name] = [...(list ?? []), value];
  return list ? [[...key, -1], value] : [key, [value]];
}

function changeJson(file: string, text: string, changes: readonly SettingChange[]): string {
  const indentation = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: indentation !== '\t',
    tabSize: indentation.length,
    eol: text.includes('\r\n') ? '\r\n' : '\n',
  };
  const start = text.trim() === '' ? '{}\n' : text;
  const data = parseSettings(file, start);
  const edited = changes.reduce((current, change) => {
    const edit = apply(file, data, change);
    return edit ? applyEdits(current, modify(current, ...edit, { formattingOptions })) : current;
  }, start);
  return edited === start ? text : edited;
}

async function parseToml(file: string, text: string): Promise<Table> {
  const toml = await import('@decimalturn/toml-patch');
  try {
    return toml.parse(text.replace(BOM, '')) as Table;
  } catch (error) {
    throw refuse(
      file,
      `it is not valid TOML${/\(\d+, \d+\)/.exec(errorMessage(error))?.[0].replace(/\((\d+).*/, ' on line $1') ?? ''}`,
    );
  }
}

export async function parseAnySettings(file: string, text: string): Promise<Table> {
  return file.endsWith('.toml') ? parseToml(file, text) : parseSettings(file, text);
}

async function changeToml(file: string, text: string, changes: readonly SettingChange[]): Promise<string> {
  const toml = await import('@decimalturn/toml-patch');
  const data = await parseToml(file, text);
  const edits = changes.filter((change) => apply(file, data, change));
  return edits.length === 0
    ? text
    : text.trim() === ''
      ? toml.stringify(data, AS_SECTIONS)
      : toml.patch(text, data, AS_SECTIONS);
}

/** The text of a JSON or TOML settings file with the changes made, and its comments, order and other keys kept. */
export async function changeSettings(file: string, text: string, changes: readonly SettingChange[]): Promise<string> {
  const body = text.replace(BOM, '');
  const changed = file.endsWith('.toml') ? await changeToml(file, body, changes) : changeJson(file, body, changes);
  return text.slice(0, text.length - body.length) + changed;
}
