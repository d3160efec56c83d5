import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { attempt } from '../base/errors.js';
import { abbreviateHome, dataDir, xdgDir } from '../base/paths.js';
import { exists } from '../gate/look.js';
import { findProgram } from '../gate/programs.js';
import { run } from '../gate/run.js';
import { quoteForFish, sourceLine, spellDataFile } from './templates.js';
import { readBytes, toBytes } from './user-file.js';

interface Shell {
  name: string;
  /** For interactive and for login shells. */
  startupFiles(program: string): Promise<string[]>;
  line(): string;
}

const SHELLS: Shell[] = [
  {
    name: 'bash',
    async startupFiles() {
      // bash reads only the first of these, so a new .bash_profile would hide the user's .profile.
      const login = ['.bash_profile', '.bash_login'].find((name) => exists(join(homedir(), name))) ?? '.profile';
      return ['.bashrc', login].map((name) => join(homedir(), name));
    },
    line: sourceLine,
  },
  {
    name: 'zsh',
    async startupFiles(program) {
      // ZDOTDIR is often set in .zshenv and never exported, so only zsh knows it.
      const { stdout } = await run([program, '-c', 'print; print -rn -- ${ZDOTDIR:-$HOME}'], { timeoutMs: 5000 });
      const folder = stdout.split('\n').at(-1) ?? '';
      return ['.zshrc', '.zprofile'].map((name) => join(isAbsolute(folder) ? folder : homedir(), name));
    },
    line: sourceLine,
  },
  {
    name: 'fish',
    // Not conf.d: that is read first, and config.fish could then reorder the PATH.
    startupFiles: async () => [join(xdgDir('XDG_CONFIG_HOME', '.config'), 'fish/config.fish')],
    line() {
      const file = spellDataFile('shell.fish', quoteForFish);
      return `if test -r ${file}; source ${file}; end`;
    },
  },
];

/** The start-up files of every shell that is installed: an agent may use another one than its user does. */
export async function startupFiles(): Promise<{ file: string; line: string }[]> {
  const lists = SHELLS.map(async (shell) => {
    const { SHELL: login = '' } = process.env;
    const program = login.endsWith(`/${shell.name}`) ? login : findProgram(shell.name);
    return (program ? await shell.startupFiles(program) : []).map((file) => ({ file, line: shell.line() }));
  });
  return (await Promise.all(lists)).flat();
}

/** Whether the file starts this machine's rw, by rw's block or by a line that the user has pasted. */
export function startsRw(file: string): boolean {
  const spellings = [dataDir(), abbreviateHome(dataDir()), abbreviateHome(dataDir()).replace(/^~/, '$HOME')];
  return (attempt(() => readBytes(file)) ?? '')
    .split('\n')
    .map((line) => line.replace(/^\s*#.*|['"\\]/g, ''))
    .some((line) => spellings.some((folder) => line.includes(toBytes(` ${folder.replace(/['"\\]/g, '')}/shell.`))));
}
