// git carries on past a file that it cannot change, and may exit 0. The file then looks edited, and the next `git commit -a`
// reverts it. Such a file is protected because it can run code, so it is the person who brings it up to date.

import { join } from 'node:path';
import { groupBy } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { commandLine, shortList } from '../base/text.js';

const NOT_CHANGED =
  /^(?:error|warning): unable to (?:unlink (old )?'(.+)'|create (?:file|symlink) (.+)): (?:Read-only file system|Operation not permitted|Permission denied|Device or resource busy|File exists)$/gm;
const NAMED = 8;

/** What a wrapper notes as told. */
export const STALE_FILES = 'stale files';

export interface GitRun {
  output: string;
  worktree: string;
  sandbox: string;
  /** It went on to its end, as `git switch` does. A merge, a stash or a reset gives up. */
  hasFinished: boolean;
  /** The evidence. */
  isDenied(path: string): boolean;
}

export function staleFileLines({ output, worktree, sandbox, hasFinished, isDenied }: GitRun): string[] {
  const found = [...output.matchAll(NOT_CHANGED)];
  const files = found
    .map(([, old, unlinked, created]) => ({ name: unlinked ?? created ?? '', isLeftOver: Boolean(unlinked && !old) }))
    .filter(
      ({ name }) => !/^\/|(^|\/)\.(\.|git)(\/|$)/.test(name) && name.length < 200 && isDenied(join(worktree, name)),
    );
  if (files.length === 0) return [];
  const commands = [...groupBy(files, ({ isLeftOver }) => [isLeftOver])].map(([isLeftOver, same]) => {
    const paths = same.slice(0, 50).map(({ name }) => name);
    return commandLine([
      'git',
      '--literal-pathspecs',
      ...(isLeftOver ? ['clean', '-f'] : ['restore']),
      '--',
      ...paths,
    ]).replace(paths.some((path) => /[*?[:]/.test(path)) ? '' : ' --literal-pathspecs', '');
  });
  const names = shortList(
    files.map(({ name }) => JSON.stringify(name)),
    NAMED,
  );
  if (!hasFinished || /^fatal: /m.test(output))
    return [
      `git stopped halfway, as ${sandbox} kept it from updating ${names}. git status shows what it did change.`,
      'do not commit that, and do not run the command again. Tell the user, who can look it over in a terminal.',
    ];
  return [
    `git did only a part of this, whatever its exit code: ${sandbox} kept it from updating ${names}.`,
    'what is stale looks edited, so git commit -a or git add -A would revert it. Add files by name until it is restored.',
    `tell the user, who can look at the difference, and then run this in ${abbreviateHome(worktree)}: ${commands.join(' && ')}`,
  ];
}
