import { pathIn, REFUSED } from '../extract.js';
import type { Detail, Rule } from '../types.js';

const READING =
  /\b(?:scandir|opendir|readdir|l?stat|realpath|readlink|uv_cwd|getcwd)\b|(?:cannot|can't|could not|couldn't|unable to|failed to|error) (?:read|access|load|open directory)|for reading|\breading\b|^\s*(?:cat|ls|head|grep|find|rg): |load key|hostkeys_foreach/i;
const WRITING = /creat|writ|mkdir|mkdtemp|rename|unlink|remove|chmod|touch|\block\b|read-only|EROFS/i;
// Refusals that are not about a file's content: running a program, signals, ownership, and a server's own words.
const OTHER =
  /\b(?:exec\w*|spawn\w*|kill|l?chown|setuid|sudo|ptrace|mount)\b|fork\/exec|\bremote: |please try again|(?:^|[\s/])(?:ba|z|da)?sh: (?:(?:line )?\d+: )?\S+: permission denied|zsh: permission denied/i;

// A tool that only warns has carried on, so this is not why it failed.
const WARNING = /^\s*(?:npm )?warn(?:ing)?\b/i;

export function detailOf(path: string | null): Detail | undefined {
  return path !== null && /\/(?:\.npm|_cacache|\.cache|Caches|(?:share|Library)\/pnpm)(?:\/|$)/.test(path)
    ? 'cache'
    : undefined;
}

export const files: Rule = {
  triggers:
    'EPERM|EACCES|EROFS|not permitted|permission denied|PermissionDenied|read-only file|ReadOnlyFile|AccessDeniedExc|readonly database|to create|to open|to write|to remove|to read'.split(
      '|',
    ),
  match(line) {
    if (/write a readonly database/.test(line)) return { capability: 'write', resource: null, weak: true };
    if (!REFUSED.test(line) || WARNING.test(line)) return undefined;
    const path = pathIn(line);
    const words = path === null ? line : line.replace(path, '_');
    const writes = WRITING.test(words);
    if (/\bremote: /.test(words) || (!writes && OTHER.test(words))) return undefined;
    if (/temp(?:orary)? file for here/i.test(line)) return { capability: 'write', resource: null, detail: 'temp' };
    if (path === null && !writes) return undefined;
    const capability = !writes && READING.test(words) ? 'read' : 'write';
    return { capability, resource: path, detail: detailOf(path), isFolder: /mkdir|director(?:y|ies)/i.test(words) };
  },
};
