// Errors that say what failed, and hide why. Where no probe settles it, `rw why` can.

import { anyOf } from '../../base/text.js';
import { pathIn } from '../extract.js';
import type { Rule } from '../types.js';

const DATABASE = /unable to open database|SQLITE_(?:CANTOPEN|READONLY)|write a readonly database/;
const NOT_WRITABLE = /must be (?:readable and )?write?able|is(?: not|n't) write?able|no write (?:access|permission)/;
const NO_RESULT = /no go files to analyze|(?:failed|unable) to (?:acquire|obtain|create) (?:\w+ )?lock/;
const ABOUT_A_FILE = anyOf(DATABASE, NOT_WRITABLE, NO_RESULT);
const NOT_RUNNING =
  /\b(?!(?:the|it|daemon|server|service|app|desktop|engine)\b)([a-z][\w-]{2,30})(?: (?:daemon|server|service|app|desktop|engine))* (?:is not|isn't|does not appear to be|doesn't seem to be) running/i;

export const noReason: Rule = {
  triggers: [
    ...['open database', 'SQLITE_', 'readonly database', 'writable', 'writeable', 'no write ', 'files to analyze'],
    ...['to acquire', 'to obtain', 'create lock', 'not running', "n't running", 'be running'],
  ],
  match(line) {
    if (ABOUT_A_FILE.test(line))
      return { capability: 'write', resource: pathIn(line), wording: 'vague', hidesReason: true };
    const service = NOT_RUNNING.exec(line)?.[1];
    if (service) return { capability: 'ipc', resource: service, detail: 'service', wording: 'vague' };
    return /(?:daemon|server|service) is not running/i.test(line)
      ? { capability: 'unix-socket', resource: null, wording: 'ordinary', hidesReason: true }
      : undefined;
  },
};
