import { openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasAgentSign } from '../../agents/index.js';
import { say } from '../../base/output.js';
import { packageRoot } from '../../base/paths.js';
import { withScratch } from '../../base/scratch.js';
import { linesOf, shortList } from '../../base/text.js';
import { findRepository, type Repository } from '../../git/repository.js';
import { writeWrappers } from '../../install/wrappers.js';
import { planAutoPush, queueAutoPush, type AutoPush } from '../../operations/push/auto-push.js';
import { isHomeReadOnly } from '../../probe/files.js';
import { listQueue } from '../../replay/open.js';
import { reportLines, takeReports } from '../../replay/reports.js';
import { failureLines } from '../../replay/wording.js';
import { readSettings } from '../../user/settings.js';
import { inBackground, WORKER } from './background.js';

/** Inside a sandbox the push is tried as the wrapper would try it, and so is queued if it is blocked. */
function pushFromSandbox({ remote, branch, setUpstream }: AutoPush): Promise<void> {
  return withScratch(async (folder) => {
    const file = join(folder, 'output');
    const output = openSync(file, 'a');
    const push = ['push', ...(setUpstream ? ['--set-upstream'] : []), '--', remote, `${branch}:${branch}`];
    const [wrapper = ''] = writeWrappers(join(folder, 'bin'), packageRoot, { only: ['git'] });
    const env = {
      ...process.env,
      GIT_TERMINAL_PROMPT: '0',
      GIT_INDEX_FILE: undefined,
      RW_RUN: undefined,
      RW_VIA: undefined,
    };
    const hasFinished = await inBackground([join(folder, 'bin', wrapper), ...push], {
      env,
      stdio: ['ignore', output, output],
    });
    const lines = linesOf(readFileSync(file, 'utf8'));
    const advice = lines.filter((line) => line.startsWith('rw: ')).map((line) => line.slice(4));
    if (!hasFinished)
      say('autoPush is still under way, and ends with this sandbox. git status will tell whether it arrived.');
    else say(...(advice.length > 0 ? advice : lines.map((line) => `autoPush: ${line.trim()}`)));
  });
}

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
  const isSandboxed = isHomeReadOnly();
  if (!isSandboxed && !hasAgentSign()) {
    const owner = String(process.pid);
    await inBackground([process.execPath, WORKER, 'commit', owner, repository.worktree]);
    return say(...reportLines(takeReports(owner, { orphans: false })));
  }
  const plan = readSettings().autoPush ? await planAutoPush(repository) : undefined;
  if (plan && isSandboxed) return pushFromSandbox(plan);
  if (plan) await queueAutoPush(repository, plan);
  await remind(repository);
}
