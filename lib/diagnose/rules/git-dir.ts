import { anyOf } from '../../base/text.js';
import { pathIn, REFUSAL_WORDS, REFUSED } from '../extract.js';
import type { Rule } from '../types.js';

const OBJECT_STORE = anyOf(
  /unable to create temporary file|insufficient permission for adding an object/,
  /cannot lock ref|could not lock config file \.git/,
);
// A package cache may hold a file or a clone called .git; only what git keeps inside one counts.
const IN_GIT_DIR = /(?:^|\/)\.git\/./;

export const gitDir: Rule = {
  triggers: [...REFUSAL_WORDS, 'insufficient permission', 'resource busy', 'File exists', 'create directory for'],
  match(line) {
    if (/\bremote: |unable to (?:access|read)/.test(line)) return undefined;
    // A placeholder in the place of git's lock file makes the lock seem taken.
    if (
      !REFUSED.test(line) &&
      !/\.git\/config\b.*File exists/.test(line) &&
      !/insufficient permission|resource busy|unable to create directory for/i.test(line)
    )
      return undefined;
    const path = pathIn(line);
    // That is how git init and git clone fail.
    const isNewGitDir = path?.endsWith('/.git') && line.startsWith(path);
    if (path === null ? !OBJECT_STORE.test(line) : !IN_GIT_DIR.test(path) && !isNewGitDir) return undefined;
    return { capability: 'git-write', resource: path, wording: 'refusal' };
  },
};
