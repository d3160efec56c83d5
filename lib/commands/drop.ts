import { basename } from 'node:path';
import { EXIT, UserError } from '../base/errors.js';
import { lstat } from '../base/files.js';
import { print } from '../base/output.js';
import { requireRepository, type Repository } from '../git/repository.js';
import { OPERATIONS } from '../operations/index.js';
import { isHomeReadOnly } from '../probe/files.js';
import { readQueue } from '../queue/read.js';
import { dequeue, removeEntryFile } from '../queue/write.js';
import { holdDependents } from '../replay/dropping.js';
import { problemLine } from '../replay/wording.js';
import { selectByIds } from './shared/select.js';

async function dropFrom(repository: Repository, ids?: ReadonlySet<string>): Promise<void> {
  const { entries, problems } = await readQueue(repository, OPERATIONS);
  const isChosen = ({ file }: { file: string }): boolean => ids?.has(basename(file, '.json')) ?? true;
  const chosen = entries.filter(isChosen);
  const orphans =
    isHomeReadOnly() || chosen.length === entries.length ? [] : await holdDependents(repository, entries, chosen);
  for (const entry of chosen) {
    dequeue(entry, 'dropped');
    print([`Dropped ${entry.id}: ${entry.summary}`]);
  }
  print(orphans.map(({ id, summary }) => `${id} is now held, as it carries the same commits: ${summary}`));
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
