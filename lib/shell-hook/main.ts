// What the prompt and post-commit hooks start:
//   replay|report SHELL-PID [WORKTREE…]    at a prompt
//   commit                                 after a commit
//   lfs lift|restore GIT-ARG…              around git lfs install
import { hasAgentSign } from '../agents/index.js';
import { debug, swallow } from '../base/debug.js';
import { attempt, EXIT } from '../base/errors.js';
import { say } from '../gate/show.js';
import { replayInBackground } from '../replay/background.js';
import { noticesOf, promptLine, reportLines, takeReports, unseenNotices } from '../replay/reports.js';

async function atPrompt(why: string, shell: string, worktrees: string[]): Promise<void> {
  if (hasAgentSign()) return debug("nothing is replayed in an agent's shell");
  // The shell may stand in a folder that has been deleted.
  if (!attempt(process.cwd)) process.chdir('/');
  if (why === 'replay') await replayInBackground('prompt', shell, worktrees);
  const reports = takeReports(shell, { orphans: true });
  say(...reportLines(reports, unseenNotices(shell, noticesOf(reports))).map(promptLine));
  if (reports.some((report) => report.shouldRetry)) process.exitCode = EXIT.queued;
}

async function main([why = '', shell = '', ...worktrees]: string[]): Promise<void> {
  if (why === 'commit') await (await import('./commit.js')).afterCommit();
  else if (why === 'lfs') await (await import('./lfs.js')).aroundLfs(shell, worktrees);
  else await atPrompt(why, shell, worktrees);
}

// A hook stays silent on an error. The queue is untouched, and rw status reports the problem.
main(process.argv.slice(2))
  .catch(swallow)
  .finally(() => process.exit());
