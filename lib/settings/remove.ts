// The libraries take a setting's neighbouring comments away with it. These cut out the setting alone.

import { createScanner, findNodeAtLocation, parseTree, type JSONPath } from 'jsonc-parser';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../base/errors.js';

/** Cuts the text between two offsets, and the line too if nothing else is on it. */
function cut(text: string, start: number, end: number): string {
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  const lineStart = head.lastIndexOf('\n') + 1;
  const restOfLine = /^[ \t]*(\r?\n|$)/.exec(tail)?.[0];
  return restOfLine !== undefined && head.slice(lineStart).trim() === ''
    ? head.slice(0, lineStart) + tail.slice(restOfLine.length)
    : head + tail;
}

export function removeFromJson(text: string, path: JSONPath): string {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const value = root && findNodeAtLocation(root, path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  if (!node) return text;
  const siblings = node.parent?.children ?? [];
  const commaAfter = ({ offset, length }: typeof node): number | undefined => {
    const scanner = createScanner(text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(node) ?? (previous && commaAfter(previous));
  const end = node.offset + node.length;
  if (comma === undefined) return cut(text, node.offset, end);
  // The later of the two goes first, so that the other's offset stays right.
  return comma > node.offset
    ? cut(cut(text, comma, comma + 1), node.offset, end)
    : cut(cut(text, node.offset, end), comma, comma + 1);
}

/** A line up to its comment. */
const STATEMENT = /^(?:[^#"'\r\n]|"(?:\\.|[^"\\\r\n])*"|'[^'\r\n]*')+/gm;

/** Finds the line without which the text reads as `wanted`. There is none for a key in an inline table. */
export function removeFromToml(
  text: string,
  name: string,
  wanted: unknown,
  parse: (text: string) => unknown,
): string | undefined {
  for (const { 0: statement, index } of text.matchAll(STATEMENT)) {
    if (!statement.includes(name)) continue;
    const gap = statement.startsWith('[') ? (/(?<=\n)\r?\n$/.exec(text.slice(0, index))?.[0].length ?? 0) : 0;
    const rest = cut(text, index - gap, index + statement.length);
    if (attempt(() => isDeepStrictEqual(parse(rest), wanted))) return rest;
  }
  return undefined;
}
