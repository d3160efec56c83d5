import { join } from 'node:path';
import { AGENT_VARIABLES } from '../agents/index.js';
import { abbreviateHome, dataDir, packageRoot, stateDir } from '../base/paths.js';
import { quoteForShell } from '../base/text.js';
import { isExposed } from '../gate/exposed.js';
import { realPath } from '../gate/look.js';
import { MIB, readPlainFile } from '../gate/read.js';
import { cachesFile } from '../tools/caches/granted.js';

export const quoteForFish = (word: string): string => `'${word.replace(/[\\']/g, '\\$&')}'`;

/** With `~`, it is right on each machine that shares the user's dotfiles. */
export function spellDataFile(name: string, quote: (word: string) => string): string {
  const [, home = '', rest = ''] = /^(~\/)?(.*)/s.exec(abbreviateHome(join(dataDir(), name))) ?? [];
  return home + (/^[\w./-]+$/.test(rest) ? rest : quote(rest));
}

/** Reads the file if it is there, and leaves a status of 0 if it is not. */
export function sourceLine(): string {
  const file = spellDataFile('shell.sh', quoteForShell);
  return `[ ! -r ${file} ] || . ${file}`;
}

const readHook = (name: string): string => readPlainFile(realPath(join(packageRoot, 'hooks', name)), MIB).toString();

/**
 * A file from `hooks/`, with its `@NAME@` places filled in, and with FILE itself in place of `. @FILE@`. `root` is the
 * copy of the package that it will start.
 */
export function renderHook(name: string, root: string): string {
  const isFish = name.endsWith('.fish');
  const quote = isFish ? quoteForFish : quoteForShell;
  const values: Record<string, string> = {
    // A Node that a project installed is one that its sandbox can replace.
    NODE: quote(process.execPath.includes('/node_modules/') || isExposed(process.execPath) ? '' : process.execPath),
    ROOT: quote(root),
    DATA: quote(dataDir()),
    CACHES: quote(cachesFile()),
    STATE: quote(stateDir()),
    SOURCE_LINE: quote(sourceLine()),
    AGENT_VARIABLES: AGENT_VARIABLES.map((variable) => (isFish ? `$${variable}` : `\${${variable}-}`)).join(''),
  };
  return readHook(name)
    .replace(/^\. @([\w-]+\.sh)@$/gm, (_, included: string) => readHook(included))
    .replace(/@([A-Z_]+)@/g, (place, key: string) => values[key] ?? place);
}
