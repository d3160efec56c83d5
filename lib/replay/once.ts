import { runInForeground } from '../base/foreground.js';
import type { CommandEntry, Item, PublishEntry } from '../queue/entry.js';
import { behind, held, holdsOf } from './policy.js';
import { preparePublish, type Action } from './publish.js';
import { asOutcome, type Outcome, type Run } from './run.js';
import type { Workspace } from './workspace.js';

function commandAction({ env }: Workspace, { argv, cwd }: CommandEntry): Action {
  return {
    async perform() {
      const problem = await runInForeground(argv, { cwd, env: { ...env, PWD: cwd, RW_DISABLE: '1' } });
      return problem && `it ${problem}`;
    },
  };
}

/** Replays a publish or a command. Neither is safe to repeat, so each is marked as started before it starts. */
export async function replayOnce(run: Run, item: Item<PublishEntry | CommandEntry>): Promise<Outcome> {
  const { entry } = item;
  const { workspace } = run.survey;
  const blocker = run.backlog.blockerOf(item);
  const holds = holdsOf(run.survey, item);
  if (blocker) return asOutcome(behind(item, blocker));
  if (!run.options.reviewer) return asOutcome(held(item, holds));
  const action =
    entry.kind === 'command' ? commandAction(workspace, entry) : await preparePublish(workspace, { ...item, entry });
  if (typeof action === 'string') return run.fail(item, action);
  if (!(await run.approve(item, holds))) return asOutcome(held(item, holds));
  if (await action.isAlreadyDone?.()) return run.done(item, 'the registry already had it');
  run.mark(item, { state: 'started', reason: '' });
  const problem = await action.perform();
  return problem === null ? run.done(item, null) : run.fail(item, problem);
}
