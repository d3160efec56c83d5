import { basename } from 'node:path';
import { swallow } from '../base/debug.js';
import { EXIT, UserError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { count } from '../base/text.js';
import { lstat } from '../gate/look.js';
import { print } from '../gate/show.js';
import { requireRepository, type Repository } from '../git/repository.js';
import { KINDS } from '../operations/index.js';
import { isHomeReadOnly } from '../probe/files.js';
import { isAgentsCommand } from '../probe/sandbox.js';
import { setAside } from '../queue/departed.js';
import type { Entry } from '../queue/entry.js';
import { readQueue } from '../queue/read.js';
import { removeEntryFile } from '../queue/write.js';
import { recordDepartures } from '../replay/departures.js';
import { withOpenQueue } from '../replay/open.js';
import { problemLine } from '../replay/wording.js';
import { selectByIds } from './shared/select.js';

/** An entry takes with it those that it had replaced, which would otherwise come back. */
async function withReplaced(repository: Repository, chosen: readonly Entry[], entries: Entry[]): Promise<Entry[]> {
  if (chosen.length === 0 || chosen.length === entries.length) return [...chosen];
  const replaced = await withOpenQueue(repository, { entries, dropped: [] }, (queue) => [...queue.replaced]).catch(
    swallow,
  );
  return unique([
    ...chosen,
    ...(replaced ?? []).filter(([, newer]) => chosen.some(({ file }) => file === newer.file)).map(([older]) => older),
  ]);
}

async function dropFrom(repository: Repository, ids?: ReadonlySet<string>): Promise<void> {
  const { entries, problems } = await readQueue(repository, KINDS);
  // Agents work side by side in worktrees, and one's "all" is not the others'.
  const isOwn = (entry: Entry): boolean =>
    ids !== undefined || !isAgentsCommand() || entry.worktree === repository.worktree;
  const isChosen = ({ file }: { file: string }): boolean => ids?.has(basename(file, '.json')) ?? true;
  for (const entry of await withReplaced(
    repository,
    entries.filter((one) => isChosen(one) && isOwn(one)),
    entries,
  )) {
    setAside(entry, 'dropped');
    print([`Dropped ${entry.id}: ${entry.summary}`]);
  }
  const held = isHomeReadOnly() ? [] : await recordDepartures(repository);
  print(held.map(({ id, summary }) => `${id} is now held, as it carries the same commits: ${summary}`));
  const others = entries.filter((entry) => !isOwn(entry)).length;
  if (others > 0) print([`Left alone: ${count(others, 'entry', 'entries')} of other worktrees.`]);
  for (const problem of problems.filter(isChosen)) {
    const isDroppable = problem.droppable && !lstat(problem.file)?.isDirectory();
    if (isDroppable) removeEntryFile(problem.file);
    else process.exitCode = EXIT.failed;
    print([
      isDroppable
        ? `Dropped ${basename(problem.file)}: ${problem.reason}`
        : `${problemLine(problem)} Remove it by hand.`,
    ]);
  }
  if (entries.length + problems.length === 0) print(['Nothing is queued.']);
}

export async function drop(prefixes: string[], options: { all?: boolean }): Promise<void> {
  if (prefixes.length > 0 === Boolean(options.all))
    throw new UserError('give either ids or --all. rw status lists the ids.', EXIT.usage);
  if (options.all) return dropFrom(requireRepository());
  for (const { repository, ids } of selectByIds(prefixes)) await dropFrom(repository, ids);
}
