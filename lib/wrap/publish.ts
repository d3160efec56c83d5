import { errorMessage, EXIT, UserError } from '../base/errors.js';
import { say } from '../base/output.js';
import { causeLine, fixLines } from '../diagnose/advice.js';
import type { Diagnosis } from '../diagnose/types.js';
import { findRepository, type Repository } from '../git/repository.js';
import { packForLater, runPrepublishOnly } from '../npm/pack.js';
import { isDryRun } from '../npm/verbs.js';
import type { Entry } from '../queue/entry.js';
import { readQueue } from '../queue/read.js';
import { enqueue } from '../queue/write.js';
import type { Call, Ending } from './launch.js';
import { endAsQueued, NEEDS_A_YES, queuedLine, runJournal } from './queued.js';
import { deferHint, record } from './report.js';

async function queuePublish({ launch }: Call, repository: Repository): Promise<Entry[]> {
  const packages = await packForLater(launch);
  return packages.map(({ tarball, ...request }) => enqueue(repository, { kind: 'publish', ...request }, { tarball }));
}

/** Undefined where the publish could not be queued, and npm's own ending stands. */
export async function queueBlockedPublish(call: Call, diagnosis: Diagnosis): Promise<Ending | undefined> {
  const repository = findRepository();
  const fixes = fixLines(diagnosis, 'to publish now');
  record(diagnosis, repository);
  try {
    if (!repository) throw new UserError('this folder is not in a git repository, where the queue lives');
    const entries = await queuePublish(call, repository);
    say(
      `${causeLine(diagnosis)} The command itself is fine.`,
      `NOT published. ${queuedLine(entries)} ${NEEDS_A_YES}`,
      ...fixes,
    );
    return endAsQueued(repository);
  } catch (error) {
    say(causeLine(diagnosis), `NOT published, and not queued: ${errorMessage(error)}.`, ...fixes);
    return undefined;
  }
}

/** Inside `rw run` a queued push looked like a success, so the publish that follows it must not go out first. */
export async function holdBehindPushes(call: Call): Promise<Ending | undefined> {
  const repository = runJournal() && !isDryRun(call.launch) ? findRepository() : undefined;
  const { items } = repository ? await readQueue(repository).catch(() => ({ items: [] })) : { items: [] };
  const push = items.find(({ entry }) => entry.kind === 'push' && entry.worktree === repository?.worktree);
  if (!repository || !push) return undefined;
  const reason = `push ${push.entry.id} has not gone out, and a publish must not overtake it.`;
  try {
    if (call.tool !== 'npm') throw new UserError(`rw cannot keep ${call.tool}'s own packing; ${deferHint(call)}`);
    await runPrepublishOnly(call.launch);
    say(reason, `NOT published. ${queuedLine(await queuePublish(call, repository))} ${NEEDS_A_YES}`);
    return endAsQueued(repository);
  } catch (error) {
    say(reason, `NOT published, and not queued: ${errorMessage(error)}`);
    return { code: EXIT.failed, signal: null };
  }
}
