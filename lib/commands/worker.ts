// The background half of a hook: prompt|commit|turn OWNER-PID [WORKTREE…]
import { errorMessage } from '../base/errors.js';
import { planAutoPush, queueAutoPush } from '../operations/push/auto-push.js';
import { isHomeReadOnly } from '../probe/files.js';
import { hasDeparted } from '../queue/departed.js';
import { hasQueueFiles } from '../queue/places.js';
import { leaveReport } from '../replay/reports.js';
import { repositoriesAt, trustedWorktrees } from '../replay/repositories.js';
import { replayUnasked } from '../replay/unasked.js';
import { readSettings } from '../user/settings.js';
import { learnWhatIsExposed } from './shared/exposure.js';

/** A commit from an editor may be followed by no prompt, so its push waits for the one before it. */
const AUTO_PUSH_PATIENCE_MS = 60_000;

async function work(occasion: string, owner: string, worktrees: string[]): Promise<void> {
  const repositories = repositoriesAt(occasion === 'prompt' ? [...trustedWorktrees(), ...worktrees] : worktrees);
  await learnWhatIsExposed(worktrees);
  const [committed] = occasion === 'commit' && readSettings().autoPush ? repositories : [];
  const plan = committed && (await planAutoPush(committed));
  if (committed && plan) await queueAutoPush(committed, plan);
  // Side by side, so that one hanging remote does not hold up the other repositories.
  const replays = repositories
    .filter((repository) => hasQueueFiles(repository) || hasDeparted(repository))
    .map(async (repository) => {
      leaveReport(owner, await replayUnasked(repository, plan ? AUTO_PUSH_PATIENCE_MS : 0));
    });
  await Promise.all(replays);
}

const [occasion = '', owner = '', ...worktrees] = process.argv.slice(2);
if (!isHomeReadOnly()) {
  work(occasion, owner, worktrees).catch((error: unknown) => {
    const line = `nothing was replayed: ${errorMessage(error)}`;
    leaveReport(owner, { lines: [], notices: [{ key: line, line }], shouldRetry: false });
  });
}
