// Edits of a user's JSON file, read as bytes, that leave every other byte where it was.

import { applyEdits, findNodeAtLocation, modify, parseTree, type JSONPath } from 'jsonc-parser';
import { removeFromJson } from '../agents/remove-setting.js';

const BOM = /^\xEF\xBB\xBF/;

/** The byte order mark becomes blanks, so that every offset stays right. */
export const withoutBom = (bytes: string): string => bytes.replace(BOM, '   ');

/** Lays the value out as the file's own are. Taking `inserted` out again gives the text back. */
export function insertAt(bytes: string, path: JSONPath, value: unknown): { text: string; inserted: string } {
  const [edit] = modify(withoutBom(bytes), path, value, {});
  if (!edit) return { text: bytes, inserted: '' };
  // Where a table on the way is missing, that is what gets inserted.
  const [, comma = '', key, json = ''] = /^(,?)(?:"([^"]*)": )?(.*)$/s.exec(edit.content) ?? [];
  const unit = /^[ \t]+(?=")/m.exec(bytes)?.[0] ?? '  ';
  const depth = key === undefined ? path.length : path.indexOf(key) + 1;
  const lines = `\n${key === undefined ? '' : `"${key}": `}${JSON.stringify(JSON.parse(json), null, unit)}`;
  const inserted = comma + lines.replaceAll('\n', (bytes.includes('\r\n') ? '\r\n' : '\n') + unit.repeat(depth));
  return { text: applyEdits(bytes, [{ ...edit, content: inserted }]), inserted };
}

export function replaceAt(bytes: string, path: JSONPath, content: string): { text: string; replaced: string } {
  const tree = parseTree(withoutBom(bytes), [], { allowTrailingComma: true });
  const node = tree && findNodeAtLocation(tree, path);
  if (!node) throw new Error(`${path.join('.')} is set more than once`);
  const { offset, length } = node;
  return { text: applyEdits(bytes, [{ offset, length, content }]), replaced: bytes.slice(offset, offset + length) };
}

export function removeAt(bytes: string, path: JSONPath): string {
  const bom = BOM.exec(bytes)?.[0] ?? '';
  return bom + removeFromJson(bytes.slice(bom.length), path);
}
