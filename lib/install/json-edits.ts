// Edits of a JSON file with comments that leave every other byte where it was. jsonc-parser's own removal takes the
// comments in front of an item with it.

import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  modify,
  parseTree,
  type JSONPath,
  type Node,
} from 'jsonc-parser';

/** The byte order mark becomes blanks, so that every offset stays right. */
export const withoutBom = (bytes: string): string => bytes.replace(/^\xEF\xBB\xBF/, '   ');

function nodeAt(bytes: string, path: JSONPath): Node {
  const tree = parseTree(withoutBom(bytes), [], { allowTrailingComma: true });
  const node = tree && findNodeAtLocation(tree, path);
  if (!node) throw new Error(`${path.join('.')} is there twice`);
  return node;
}

/** Puts the value on a line of its own. Taking `inserted` out again gives the text back. */
export function insertAt(bytes: string, path: JSONPath, value: unknown): { text: string; inserted: string } {
  const [edit] = modify(withoutBom(bytes), path, value, {});
  if (!edit) return { text: bytes, inserted: '' };
  const inserted = edit.content.replace(/^,?/, `$&${bytes.includes('\r\n') ? '\r\n' : '\n'}  `);
  return { text: applyEdits(bytes, [{ ...edit, content: inserted }]), inserted };
}

export function replaceAt(bytes: string, path: JSONPath, content: string): { text: string; replaced: string } {
  const { offset, length } = nodeAt(bytes, path);
  return { text: applyEdits(bytes, [{ offset, length, content }]), replaced: bytes.slice(offset, offset + length) };
}

/** Where the comma after this node stands, if it has one. */
function commaAfter(bytes: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(bytes, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return bytes[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Takes out an item of a list, or a key with its value, and one comma. */
export function removeAt(bytes: string, path: JSONPath): string {
  const value = nodeAt(bytes, path);
  const node = value.parent?.type === 'property' ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(bytes, node) ?? (previous && commaAfter(bytes, previous));
  const end = node.offset + node.length;
  const blanksFrom = bytes.slice(0, node.offset).trimEnd().length;
  // The line break in front may be what ends a comment, so it goes only if another one follows.
  const start = /^,?[ \t]*\r?\n/.test(bytes.slice(end, end + 80)) ? blanksFrom : node.offset;
  return applyEdits(bytes, [
    { offset: start, length: end - start, content: '' },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1, content: '' }]),
  ]);
}
