// jsonc-parser's formatter rewrites the lines around a new entry, and moves the last one's comment to it. This only inserts.

import { applyEdits, findNodeAtLocation, modify, parseTree, type JSONPath } from 'jsonc-parser';

/** What may stand between the last entry and the end of its line: a comma, then a comment. */
const REST_OF_LINE = /^[ \t]*(,?)[ \t]*(?:\/\/.*|\/\*.*?\*\/[ \t]*)?(?=\r?\n(?!\s*,))/;

/** Sets the value at this path, where -1 is the end of a list. A list or object that is on one line stays so. */
export function putIntoJson(text: string, path: JSONPath, value: unknown): string {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const depth = path.findIndex((_, index) => root && !findNodeAtLocation(root, path.slice(0, index + 1)));
  const parent = root && depth >= 0 ? findNodeAtLocation(root, path.slice(0, depth)) : undefined;
  const last = parent?.children?.at(-1);
  const isOnOneLine = !parent || !text.slice(parent.offset, parent.offset + parent.length).includes('\n');
  if (!parent || (isOnOneLine && (last || parent !== root))) return applyEdits(text, modify(text, path, value, {}));

  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  const indentation = (last && indentAt(last.offset)) || indentAt(parent.offset) + step;
  const [name, ...inner] = path.slice(depth);
  const nested = inner.reduceRight((held, key) => ({ [key]: held }), value);
  const label = name === -1 ? '' : `${JSON.stringify(name)}: `;
  const entry = `\n${label}${JSON.stringify(nested, null, step)}`.replaceAll('\n', eol + indentation);
  if (!last) return text.slice(0, parent.offset + 1) + entry + (isOnOneLine ? eol : '') + text.slice(parent.offset + 1);
  const end = last.offset + last.length;
  const [rest = '', comma = ''] = REST_OF_LINE.exec(text.slice(end)) ?? [];
  return `${text.slice(0, end)}${comma ? '' : ','}${rest}${entry}${comma}${text.slice(end + rest.length)}`;
}
