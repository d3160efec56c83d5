import type { Repository } from '../git/repository.js';
import { isPush, type CommandEntry, type Item, type PublishEntry } from '../queue/entry.js';
import { readQueue, type Problem } from '../queue/read.js';
import { withLock } from '../user/lock.js';
import { changeMarks, repositoryKey } from '../user/marks.js';
import { replayOnce } from './once.js';
import { failed, withSurvey, type Survey } from './policy.js';
import { Pusher } from './push.js';
import { asOutcome, Run, type Outcome, type RunOptions } from './run.js';

async function replayAll(survey: Survey, options: RunOptions): Promise<void> {
  const run = new Run(survey, options);
  const pusher = new Pusher(run);
  const replay = async (item: Item, following: readonly Item[]): Promise<Outcome[]> => {
    const mark = survey.marks[item.digest];
    const mayRetry = options.retriesFailed && (isPush(item) || options.reviewer);
    if (mark?.state === 'failed' && !mayRetry) return [asOutcome(failed(item, mark.reason))];
    return isPush(item)
      ? pusher.replay(item, following)
      : [await replayOnce(run, item as Item<PublishEntry | CommandEntry>)];
  };
  const remaining = [...survey.items];
  for (let item = remaining.shift(); item; item = remaining.shift()) {
    const outcomes = run.isSelected(item) ? await replay(item, remaining) : [];
    remaining.splice(0, Math.max(outcomes.length - 1, 0));
    if (outcomes[0]?.state !== 'done') run.backlog.add(item);
    for (const outcome of outcomes) options.onOutcome(outcome);
  }
}

/** Replays what may go out of one repository. Resolves to the files in its queue that could not be used. */
export function flushRepository(
  repository: Repository,
  patienceMs: number,
  options: RunOptions,
): Promise<Problem[] | 'busy'> {
  return withLock(repositoryKey(repository.commonDir), patienceMs, async () => {
    const { items, problems } = await readQueue(repository);
    if (items.length === 0) return problems;
    await withSurvey(repository, items, async (survey) => {
      // An entry that is out of sight for a while must not lose its `started`, so only the other marks are forgotten.
      const present = new Set(items.map(({ digest }) => digest));
      survey.marks = changeMarks(repository, (marks) => {
        for (const [digest, { state }] of Object.entries(marks)) {
          if (!present.has(digest) && state !== 'started') delete marks[digest];
        }
      });
      await replayAll(survey, options);
    });
    return problems;
  });
}
