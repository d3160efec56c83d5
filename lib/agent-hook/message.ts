import { clipped } from '../base/text.js';
import { printable } from '../gate/show.js';

/** A last limit on a line's length, in case a field was not clipped where the line was built. */
const LINE_LIMIT = 8000;

/** Lines as a hook hands them to the model or the person. */
export const asMessage = (lines: readonly string[]): string =>
  lines.map((line) => printable(`rw: ${clipped(line, LINE_LIMIT)}`)).join('\n');
