// jsonc-parser adds an entry before the comment that ends the last one's line, which then seems to be about the new one.

import { findNodeAtLocation, parseTree, type JSONPath } from 'jsonc-parser';

/** What may stand between the last entry and the end of its line: a comma, then a comment. */
const REST_OF_LINE = /^[ \t]*(,?)[ \t]*(?:\/\/.*|\/\*.*?\*\/[ \t]*)?(?=\r?\n)/;

/** Undefined where the path is set already, or its list or object does not end on a line of its own. */
export function appendOnOwnLine(
  text: string,
  path: JSONPath,
  value: unknown,
  step: string,
  eol: string,
): string | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const depth = path.findIndex((_, index) => root && !findNodeAtLocation(root, path.slice(0, index + 1)));
  const last = root && depth >= 0 ? findNodeAtLocation(root, path.slice(0, depth))?.children?.at(-1) : undefined;
  if (!last) return undefined;
  const end = last.offset + last.length;
  const [rest, comma] = REST_OF_LINE.exec(text.slice(end)) ?? [];
  const indentation = /\n([ \t]*)$/.exec(text.slice(0, last.offset))?.[1];
  if (rest === undefined || indentation === undefined || (!comma && /^\s*,/.test(text.slice(end + rest.length))))
    return undefined;
  const [name, ...inner] = path.slice(depth);
  const content = JSON.stringify(
    inner.reduceRight((held, key) => ({ [key]: held }), value),
    null,
    step,
  );
  const entry = `\n${name === -1 ? '' : `${JSON.stringify(name)}: `}${content}`.replaceAll('\n', eol + indentation);
  return `${text.slice(0, end)}${comma ? '' : ','}${rest}${entry}${comma}${text.slice(end + rest.length)}`;
}
