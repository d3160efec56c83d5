import { isWithin } from '../../base/paths.js';
import { cacheDetail, pathIn } from '../extract.js';
import type { Rule } from '../types.js';

/** Denials that show as "no such file": a recursive mkdir on a read-only mount, and a path that is masked. */
export const missingPath: Rule = {
  triggers: ['no such file'],
  match(line, { home }) {
    const path = /no such file/i.test(line) ? pathIn(line) : null;
    if (path === null) return undefined;
    const inHome = isWithin(path, home);
    if (!/\bmkdir\b/.test(line)) return inHome ? { capability: 'read', resource: path, needsProof: true } : undefined;
    const needsProof = !inHome && !/^\/(?:home|Users)\//.test(path);
    return { capability: 'write', resource: path, detail: cacheDetail(path), isFolder: true, needsProof };
  },
};
