import { resolve } from 'node:path';
import { realPath } from '../gate/look.js';
import { findRepository, repositoryAt, repositoryOf, type Repository } from './repository.js';

/** A git command line, split at its verb. */
export interface Invocation {
  globals: string[];
  verb: string;
  args: string[];
}

const GLOBALS_WITH_VALUE = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env', '--attr-source'];

export function parseInvocation(argv: readonly string[]): Invocation {
  let index = 0;
  while (argv[index]?.startsWith('-')) index += GLOBALS_WITH_VALUE.includes(argv[index] ?? '') ? 2 : 1;
  return { globals: argv.slice(0, index), verb: argv[index] ?? '', args: argv.slice(index + 1) };
}

/** Splits an alias or an ssh command as git does: at blanks, with quotes and backslashes. */
function splitWords(line: string): string[] {
  const unquote = (_: string, single?: string, double?: string, escaped?: string): string =>
    single ?? double?.replace(/\\(.)/gs, '$1') ?? escaped ?? '';
  return (line.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])+/gs) ?? []).map((word) =>
    word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs, unquote),
  );
}

/** Follows aliases until the verb is `push`, or is no alias of a git command. */
export function expandAliases(invocation: Invocation, aliasOf: (verb: string) => string | undefined): Invocation {
  let current = invocation;
  for (let depth = 0; depth < 10 && current.verb !== 'push'; depth++) {
    const alias = aliasOf(current.verb);
    if (alias === undefined || alias.startsWith('!')) break;
    current = parseInvocation([...current.globals, ...splitWords(alias), ...current.args]);
  }
  return current;
}

/** The repository that this command line works on, after `-C`, `--git-dir` and their variables. */
export function invokedRepository({ globals }: Invocation): Repository | undefined {
  let folder = process.cwd();
  let { GIT_DIR: gitDir, GIT_WORK_TREE: worktree } = process.env;
  const words = globals.flatMap((word) => /^(--git-dir|--work-tree)=(.*)$/s.exec(word)?.slice(1) ?? word);
  for (const [index, word] of words.entries()) {
    if (word === '-C') folder = resolve(folder, words[index + 1] ?? '');
    if (word === '--git-dir') gitDir = words[index + 1];
    if (word === '--work-tree') worktree = words[index + 1];
  }
  if (!gitDir) return findRepository(folder);
  const named = realPath(resolve(folder, gitDir));
  if (worktree) return repositoryOf(realPath(resolve(folder, worktree)), named);
  const here = findRepository(folder);
  return here?.gitDir === named ? here : repositoryAt(named);
}
