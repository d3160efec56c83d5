import { cacheDetail } from '../extract.js';
import type { Rule } from '../types.js';

/** npm gives the code, the call and the path a line each, and then blames "root-owned files". */
export const npmPath: Rule = {
  triggers: ['npm error path', 'npm ERR! path'],
  match(line, { before }) {
    const path = /npm (?:error|ERR!) path (\/.+)/.exec(line)?.[1]?.trim();
    const fields = before.slice(-2).join('\n');
    const isFolder = fields.includes('syscall mkdir');
    const isRefused = /code E(?:PERM|ACCES|ROFS)/.test(fields) || (isFolder && fields.includes('code ENOENT'));
    if (path === undefined || !isRefused || fields.includes('syscall spawn')) return undefined;
    return { capability: 'write', resource: path, detail: cacheDetail(path), isFolder, wording: 'refusal' };
  },
};
