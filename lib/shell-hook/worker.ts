// The background half of a hook: prompt|commit|turn OWNER-PID [WORKTREE…]
import { AGENTS } from '../agents/index.js';
import { restoreVariables } from '../base/aside.js';
import { swallow } from '../base/debug.js';
import { errorMessage } from '../base/errors.js';
import { isWithin } from '../base/paths.js';
import { moveCopies, pruneCopies } from '../fetch/prune.js';
import { keepToShortList } from '../gate/environment.js';
import { isAbandoned } from '../gate/processes.js';
import { printable } from '../gate/show.js';
import type { Repository } from '../git/repository.js';
import { planAutoPush, queueAutoPush } from '../operations/push/auto-push.js';
import { isHomeReadOnly } from '../probe/files.js';
import { hasDeparted } from '../queue/departed.js';
import { hasQueueFiles } from '../queue/places.js';
import { asSentences, leaveReport, reportLines, type Report } from '../replay/reports.js';
import { repositoriesAt, trustedWorktrees, withSubmodules } from '../replay/repositories.js';
import { fetchUnasked, replayUnasked } from '../replay/unasked.js';
import { notify } from '../user/notify.js';
import { readSettings } from '../user/settings.js';

/** A commit from an editor may be followed by no prompt, so its push waits for the one before it. */
const AUTO_PUSH_PATIENCE_MS = 60_000;

/** The hook at the end of a turn could only say that it was still sending. */
function notifyIfLate(report: Report, owner: string): void {
  const lines = isAbandoned(`${owner}-`) ? reportLines([report]) : [];
  if (lines.length > 0) notify(printable(asSentences(lines.slice(0, 3))));
}

async function work(trigger: string, owner: string, worktrees: string[]): Promise<void> {
  const repositories = repositoriesAt(trigger === 'prompt' ? [...trustedWorktrees(), ...worktrees] : worktrees);
  const [committed] = trigger === 'commit' && readSettings().autoPush ? repositories : [];
  const plan = committed && (await planAutoPush(committed));
  if (committed && plan) await queueAutoPush(committed, plan);
  const due = withSubmodules(repositories).filter((one) => hasQueueFiles(one) || hasDeparted(one));
  // Side by side, so that one hanging remote does not hold up the other repositories. Only a submodule goes first.
  const replays = new Map<Repository, Promise<Report>>();
  for (const repository of due) {
    const inner = [...replays].flatMap(([other, replay]) =>
      isWithin(other.worktree, repository.worktree) ? [replay] : [],
    );
    const replay = Promise.allSettled(inner).then(() => replayUnasked(repository, plan ? AUTO_PUSH_PATIENCE_MS : 0));
    replays.set(repository, replay);
  }
  // The pushes are reported before a fetch starts, which may be slow.
  const reporting = [...replays].map(async ([repository, replay]) => {
    const report = await replay;
    leaveReport(owner, report);
    if (trigger === 'turn') notifyIfLate(report, owner);
    leaveReport(owner, await fetchUnasked(repository));
  });
  await Promise.all(reporting);
  await moveCopies().catch(swallow);
  for (const { commonDir } of repositories) await pruneCopies(commonDir).catch(swallow);
}

restoreVariables();
keepToShortList(AGENTS.flatMap(({ settingsVariables = [] }) => settingsVariables));
const [trigger = '', owner = '', ...worktrees] = process.argv.slice(2);
if (!isHomeReadOnly()) {
  work(trigger, owner, worktrees).catch((error: unknown) => {
    const text = `nothing was replayed: ${errorMessage(error)}`;
    leaveReport(owner, { lines: [], notices: [{ key: text, line: { text } }], shouldRetry: false });
  });
}
