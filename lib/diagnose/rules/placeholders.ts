import { isWarning } from '../extract.js';
import type { Rule } from '../types.js';

/** The names that Claude Code masks at the top of a project on Linux, whether or not it has such a file. */
export const PLACEHOLDERS = [
  ...['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zprofile', '.gitconfig', '.gitmodules'],
  ...['.ripgreprc', '.mcp.json', '.vscode', '.idea'],
];

const NAME = new RegExp(`(?<![\\w.-])(${PLACEHOLDERS.join('|').replaceAll('.', '\\.')})(?![\\w-]|\\.\\w)`);
const TROUBLE =
  /error|fatal|fail|cannot|can't|unable|invalid|unsupported|special file|(?:regular|device) file|character device|not a directory|\bE[A-Z]{4,}\b/i;

/** Each tool trips over a device in its own words, so the name is what counts. */
export const placeholders: Rule = {
  triggers: PLACEHOLDERS,
  match(line, { home, after }) {
    // git warns of a masked .gitmodules in many commands, and carries on.
    if (isWarning(line, after)) return undefined;
    const name = NAME.exec(line)?.[1];
    const isUsers = [home, '~'].some((folder) => line.includes(`${folder}/${name}`));
    return name && !isUsers && !/did not match|no such|not found|not exist/i.test(line) && TROUBLE.test(line)
      ? { capability: 'read', resource: name, detail: 'masked', wording: 'vague' }
      : undefined;
  },
};
