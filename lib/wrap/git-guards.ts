// Where the git directory is read-only the queue lies in the working tree, and three git commands would take it away.

import { dirname, join } from 'node:path';
import { attempt } from '../base/errors.js';
import { lstat } from '../base/files.js';
import { say } from '../base/output.js';
import { abbreviateHome, isWithin } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { invokedRepository, parseInvocation } from '../git/invocation.js';
import type { Repository } from '../git/repository.js';
import { OPERATIONS } from '../operations/index.js';
import type { Call } from '../operations/types.js';
import type { Additions } from '../process/launch.js';
import type { Entry } from '../queue/entry.js';
import { readQueue } from '../queue/read.js';
import { moveToGitDir } from '../queue/write.js';

const SPARE_QUEUE = ':(top,exclude).rw';

/** Where the options end, counted in the whole command line. */
function endOfOptions(call: Call, args: readonly string[]): number {
  return call.args.length - args.length + (args.includes('--') ? args.indexOf('--') : args.length);
}

/** Under -X git removes only what is ignored, so there the pattern must say that .rw is not. */
function guardClean(call: Call, args: readonly string[]): Additions {
  const options = args.slice(0, endOfOptions(call, args) - (call.args.length - args.length));
  const patterns = options.some((word) => /^-[a-df-zA-Z]*X/.test(word)) ? ['!/.rw', '!/.rw/**'] : ['/.rw'];
  return { edits: [{ at: endOfOptions(call, args), insert: patterns.map((pattern) => `--exclude=${pattern}`) }] };
}

function guardStash(call: Call, args: readonly string[]): Additions | undefined {
  const [first = 'push'] = args;
  const start = call.args.length - args.length;
  if (!args.some((word) => /^(--all?|-[a-ln-z]*a[a-z]*)$/.test(word)) || !/^(push|save|-.*)$/.test(first))
    return undefined;
  const isValue = (index: number): boolean => /^(-[a-z]*m|--message)$/.test(args[index - 1] ?? '');
  const operands = [...args.keys()].filter(
    (index) => (index > 0 || first.startsWith('-')) && !args[index]?.startsWith('-') && !isValue(index),
  );
  const dashes = args.includes('--') ? [] : ['--'];
  if (first !== 'save')
    return {
      edits: [{ at: call.args.length, insert: [...dashes, ...(operands.length > 0 ? [] : [':/']), SPARE_QUEUE] }],
    };
  // `stash save` takes no paths, and its operands are the message.
  const message = operands.length > 0 ? ['-m', operands.map((index) => args[index]).join(' ')] : [];
  const edits = [
    { at: call.args.length, insert: [...dashes, ':/', SPARE_QUEUE] },
    ...operands.toReversed().map((index) => ({ at: start + index, insert: [], replaces: true })),
    { at: start, insert: ['push', ...message], replaces: true },
  ];
  return { edits };
}

/** Moves the queues of the linked worktrees into the git directory, which outlives them. */
async function rescueEntries(repository: Repository): Promise<void> {
  const target = join(repository.commonDir, 'rw/queue');
  const { entries } = await readQueue(repository, OPERATIONS);
  const isAtRisk = ({ file }: Entry): boolean =>
    dirname(file) !== target && !isWithin(file, join(dirname(repository.commonDir), '.rw'));
  const lost = entries.filter(isAtRisk).filter((entry) => !attempt(() => (moveToGitDir(repository, entry), true)));
  const names = lost.map(({ id, summary, worktree }) => `${id} (${summary}) in ${abbreviateHome(worktree)}`);
  if (lost.length > 0)
    say(`removing its worktree loses what is queued there, as rw could not move it: ${shortList(names, 3, '; ')}.`);
}

/** What keeps a git command away from the queue. */
export async function guardQueue(call: Call): Promise<Additions | undefined> {
  const invocation = parseInvocation(call.args);
  const { verb, args } = invocation;
  const repository = /^(clean|stash|worktree)$/.test(verb) ? invokedRepository(invocation) : undefined;
  if (!repository) return undefined;
  if (verb === 'worktree') return args[0] === 'remove' ? void (await rescueEntries(repository)) : undefined;
  if (!lstat(join(repository.worktree, '.rw'))) return undefined;
  return verb === 'clean' ? guardClean(call, args) : guardStash(call, args);
}
