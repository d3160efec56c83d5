import { anyOf } from '../../base/text.js';
import { cacheDetail, isWarning, pathIn, REFUSAL_WORDS, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const READING = anyOf(
  /\b(?:scandir|opendir|readdir|l?stat|realpath|readlink|uv_cwd|getcwd)\b/,
  /(?:cannot|can't|could not|couldn't|unable to|failed to|error) (?:read|access|load|open directory)/,
  /\breading\b|^\s*(?:cat|ls|head|tail|grep|find|rg|sed|du|source): |load key|hostkeys_foreach|\bread(?:file|dir|_to_string)?\b(?!-)/,
  /can't open (?:file|user config)|cannot open .* for reading|failed to (?:parse|canonicalize)|error loading|current (?:working )?directory/,
);
// An `open` that failed does not say in which mode. These are the files that sandboxes hide.
const MOSTLY_READ = /(?:^|\/)\.(?:env\b|(?:ssh|aws|gnupg|kube)\/|netrc)|credentials|\.(?:pem|cfg|dylib)$/;
const WRITING = /to save|creat|writ|mkdir|mkdtemp|rename|unlink|remove|chmod|touch|\block\b|read-only|EROFS/i;
// Refusals that are not about a file's content: running a program, signals, ownership, and a server's own words.
const OTHER = anyOf(
  /\b(?:exec\w*|spawn\w*|kill|l?chown|setuid|sudo|ptrace|mount)\b|fork\/exec/,
  /\bremote: |please try again/,
  /(?:^|[\s/])(?:ba|z|da)?sh: (?:(?:line )?\d+: )?\S+: permission denied|zsh: permission denied/,
);

// zsh writes "here document" with no hyphen, and ignores TMPDIR for one.
const ZSH_TEMP = 'export TMPPREFIX="${TMPDIR:-$PWD}/zsh"; at the start of the command moves zsh\'s here-documents';

export const files: Rule = {
  triggers: REFUSAL_WORDS,
  match(line, { before, after }) {
    if (!REFUSED.test(line)) return undefined;
    const path = pathIn(line);
    const words = path === null ? line : line.replace(path, '_');
    const writes = WRITING.test(words);
    if (isWarning(line, after) && (!writes || line.includes('npm '))) return undefined;
    if (/\bremote: /.test(words) || (!writes && OTHER.test(words))) return undefined;
    if (/temp(?:orary)? file for here/i.test(line)) {
      const cure = line.includes('here document') ? ZSH_TEMP : undefined;
      return { capability: 'write', resource: null, detail: 'temp', cure, wording: 'refusal' };
    }
    if (path === null && !writes)
      return /getcwd|uv_cwd|current (?:working )?dir/.test(line)
        ? { capability: 'read', resource: '.', wording: 'refusal' }
        : undefined;
    const capability = !writes && (READING.test(words) || MOSTLY_READ.test(path ?? '')) ? 'read' : 'write';
    return {
      capability,
      resource: path,
      detail: cacheDetail(path),
      // Python names the call above the error.
      isFolder:
        /mkdir|director(?:y|ies)/i.test(words) ||
        (line.includes('[Errno') && /mkdir|makedirs/.test(before.slice(-2).join())),
      wording: 'refusal',
      mayBeWrite: !READING.test(words),
    };
  },
};
