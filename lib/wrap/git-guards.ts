// Two things lie in a working tree that git's sweeping commands must leave alone: rw's queue, where the git directory is
// read-only, and the placeholders with which a sandbox masks protected names.

import { dirname, join, relative } from 'node:path';
import { attempt } from '../base/errors.js';
import { abbreviateHome, isWithin } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { lstat } from '../gate/look.js';
import { say } from '../gate/show.js';
import { exec } from '../gate/unguarded.js';
import { makeGit } from '../git/command.js';
import { invokedRepository, parseInvocation } from '../git/invocation.js';
import type { Repository } from '../git/repository.js';
import { KINDS } from '../operations/index.js';
import type { Call } from '../operations/types.js';
import { placeholdersIn } from '../probe/files.js';
import type { Additions } from '../process/launch.js';
import { readQueue } from '../queue/read.js';
import { moveToGitDir } from '../queue/write.js';

/** A git command's own arguments, and how many words come before them. */
interface Verb {
  args: string[];
  start: number;
}

const optionsOf = ({ args }: Verb): string[] => (args.includes('--') ? args.slice(0, args.indexOf('--')) : args);
const hasFlag = (verb: Verb, letter: string, long: string): boolean =>
  optionsOf(verb).some(
    (word) => word === `--${long}` || (/^-[a-zA-Z]+$/.test(word) && word.replace(/[me].*/, '').includes(letter)),
  );

/** The indexes of the words that are neither options nor a message. */
function operandsOf({ args }: Verb): number[] {
  const dashes = args.includes('--') ? args.indexOf('--') : args.length;
  const isValue = (index: number): boolean => /^(-[a-z]*m|--message|--chmod)$/.test(args[index - 1] ?? '');
  return [...args.keys()].filter((index) => index > dashes || (!args[index]?.startsWith('-') && !isValue(index)));
}

function withoutPaths(
  { args, start }: Verb,
  names: readonly string[],
  hasPaths: boolean,
): NonNullable<Additions['edits']> {
  const excluded = names.map((name) => `:(top,exclude,literal)${name}`);
  return [
    {
      at: start + args.length,
      insert: [...(args.includes('--') ? [] : ['--']), ...(hasPaths ? [] : [':/']), ...excluded],
    },
  ];
}

function guardClean(verb: Verb, names: readonly string[]): Additions {
  // Under -X git removes only what is ignored, so there the patterns must say that these are not.
  const patterns = names.flatMap((name) => (hasFlag(verb, 'X', '') ? [`!/${name}`, `!/${name}/**`] : `/${name}`));
  return {
    edits: [{ at: verb.start + optionsOf(verb).length, insert: patterns.map((pattern) => `--exclude=${pattern}`) }],
  };
}

function guardAdd(verb: Verb, names: readonly string[]): Additions | undefined {
  const hasPaths = operandsOf(verb).length > 0;
  const takesAll = hasFlag(verb, 'A', 'all') || hasFlag(verb, 'u', 'update');
  return hasPaths || takesAll ? { edits: withoutPaths(verb, names, hasPaths) } : undefined;
}

function guardStash(verb: Verb, names: readonly string[]): Additions | undefined {
  const { args, start } = verb;
  const [first = ''] = args;
  if (!/^(push|save|-.*)$/.test(first)) return undefined;
  const operands = operandsOf(verb).filter((index) => index > 0);
  if (first !== 'save') return { edits: withoutPaths(verb, names, operands.length > 0) };
  // `stash save` takes no paths, and its operands are the message.
  const message = operands.length > 0 ? ['-m', operands.map((index) => args[index]).join(' ')] : [];
  const removals = operands.toReversed().map((index) => ({ at: start + index, insert: [], replaces: true }));
  return {
    edits: [
      ...withoutPaths(verb, names, false),
      ...removals,
      { at: start, insert: ['push', ...message], replaces: true },
    ],
  };
}

/** The placeholders that git would take. Naming an ignored one, even to exclude it, makes `git add` fail. */
async function visiblePlaceholders(call: Call, { worktree }: Repository, takesIgnored: boolean): Promise<string[]> {
  const names = placeholdersIn(worktree)
    .map((path) => relative(worktree, path))
    .filter((name) => !name.startsWith('.git/'));
  if (names.length === 0) return [];
  const list = [
    'ls-files',
    '-z',
    '--others',
    '--cached',
    ...(takesIgnored ? [] : ['--exclude-standard']),
    '--',
    ...names,
  ];
  const { stdout } = await makeGit([call.program, '--literal-pathspecs'], { cwd: worktree }, exec)(list);
  return stdout.split('\0').filter(Boolean);
}

/** Moves the queues of the linked worktrees into the git directory, which outlives them. */
async function rescueEntries(repository: Repository): Promise<void> {
  const safe = [join(repository.commonDir, 'rw'), join(dirname(repository.commonDir), '.rw')];
  const { entries } = await readQueue(repository, KINDS);
  const lost = entries
    .filter(({ file }) => !safe.some((folder) => isWithin(file, folder)))
    .filter((entry) => !attempt(() => (moveToGitDir(repository, entry), true)));
  const names = lost.map(({ id, summary, worktree }) => `${id} (${summary}) in ${abbreviateHome(worktree)}`);
  if (lost.length > 0)
    say(`removing its worktree loses what is queued there, as rw could not move it: ${shortList(names, 3, '; ')}.`);
}

/** What makes a git command take exactly what it would outside a sandbox. */
export async function guardGit(call: Call): Promise<Additions | undefined> {
  const invocation = parseInvocation(call.args);
  const { verb: name, args, globals } = invocation;
  const verb = { args, start: globals.length + 1 };
  const repository = /^(add|clean|stash|worktree)$/.test(name) ? invokedRepository(invocation) : undefined;
  const takesNoExclusions =
    call.env.GIT_LITERAL_PATHSPECS || call.args.some((word) => /^--(literal-pathspecs|pathspec-from-file)/.test(word));
  if (!repository || (takesNoExclusions && name !== 'clean')) return undefined;
  if (name === 'worktree') return args[0] === 'remove' ? void (await rescueEntries(repository)) : undefined;

  const takesIgnored = name === 'clean' || (name === 'add' ? hasFlag(verb, 'f', 'force') : hasFlag(verb, 'a', 'all'));
  if (name === 'stash' && !takesIgnored && !hasFlag(verb, 'u', 'include-untracked')) return undefined;
  const queue = takesIgnored && name !== 'add' && lstat(join(repository.worktree, '.rw')) ? ['.rw'] : [];
  const names = [...queue, ...(await visiblePlaceholders(call, repository, takesIgnored))];
  if (names.length === 0) return undefined;
  return (name === 'add' ? guardAdd : name === 'clean' ? guardClean : guardStash)(verb, names);
}
