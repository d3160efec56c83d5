import { shortList } from '../base/text.js';
import { say } from '../gate/show.js';
import { learnWhatIsExposed } from '../git/exposure.js';
import { findRepository, type Repository } from '../git/repository.js';
import { planAutoPush, queueAutoPush } from '../operations/push/auto-push.js';
import { isHomeReadOnly } from '../probe/files.js';
import { isAgentsCommand } from '../probe/sandbox.js';
import { replayInBackground } from '../replay/background.js';
import { listQueue } from '../replay/open.js';
import { promptLine, reportLines, takeReports } from '../replay/reports.js';
import { failureLines } from '../replay/wording.js';
import { readSettings } from '../user/settings.js';
import { pushFromSandbox } from './push-from-sandbox.js';

async function remind(repository: Repository): Promise<void> {
  const { verdicts } = await listQueue(repository);
  const summaries = verdicts.filter(({ state }) => state !== 'failed').map(({ entry }) => entry.summary);
  say(
    ...failureLines(verdicts),
    ...(summaries.length > 0 ? [`still queued, and NOT gone out: ${shortList(summaries, 3, '; ')}.`] : []),
  );
}

export async function afterCommit(): Promise<void> {
  const repository = findRepository();
  if (!repository) return;
  await learnWhatIsExposed();
  if (!isAgentsCommand()) {
    const owner = String(process.pid);
    await replayInBackground('commit', owner, [repository.worktree]);
    return say(...reportLines(takeReports(owner, { orphans: false })).map(promptLine));
  }
  const plan = readSettings().autoPush ? await planAutoPush(repository) : undefined;
  if (plan && isHomeReadOnly()) return pushFromSandbox(plan);
  if (plan) await queueAutoPush(repository, plan);
  await remind(repository);
}
