import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';
import { creationOf } from './edit.js';
import { noteChange } from './ledger.js';
import { listAt, parseSettings } from './settings-text.js';
import { readBytes, writeBytes } from './user-file.js';

const KEY = ['hooks', 'SessionStart'];
const EMPTY = '{\n}\n';
const PROGRAM = '"${XDG_DATA_HOME:-$HOME/.local/share}/rw-flush/session-start"';
const HOOK = { hooks: [{ type: 'command', command: `[ ! -x ${PROGRAM} ] || ${PROGRAM}` }] };

const isOurs = (hook: unknown): boolean => JSON.stringify(hook).includes('/rw-flush/session-start');
/** The byte order mark becomes blanks, so that every offset stays right. */
const withoutBom = (bytes: string): string => bytes.replace(/^\xEF\xBB\xBF/, '   ');

/** Adds the hook as one inserted line, so that taking that text out gives the file back. Resolves to whether it changed. */
export async function addSessionHook(owner: string, file: string): Promise<boolean> {
  const existing = readBytes(file) ?? EMPTY;
  const before = existing.trim() === '' ? EMPTY + existing : existing;
  const list = listAt(file, parseSettings(file, withoutBom(before)), KEY);
  if (list?.some(isOurs)) return false;
  const [edit] = modify(withoutBom(before), list ? [...KEY, -1] : KEY, list ? HOOK : [HOOK], {});
  if (!edit) return false;
  const line = edit.content.replace(/^,?/, `$&${before.includes('\r\n') ? '\r\n' : '\n'}  `);
  const after = applyEdits(before, [{ ...edit, content: line }]);
  const inserted = before === existing ? line : after.slice(0, after.length - existing.length);
  await noteChange(owner, { type: 'session-hook', file, inserted, created: creationOf(file, EMPTY) });
  writeBytes(file, after);
  return true;
}

export function takeSessionHook(bytes: string, inserted: string): string {
  const exact = bytes.replace(inserted, '');
  const errors: ParseError[] = [];
  parse(withoutBom(exact), errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (exact !== bytes && errors.length === 0) return exact;
  // The agent has rewritten the file since.
  const index = listAt('the settings', parseSettings('the settings', withoutBom(bytes)), KEY)?.findIndex(isOurs) ?? -1;
  return index < 0 ? bytes : applyEdits(bytes, modify(withoutBom(bytes), [...KEY, index], undefined, {}));
}
