import { errorMessage, UserError } from '../base/errors.js';
import { say } from '../base/output.js';
import { commandLine, shortList } from '../base/text.js';
import { causeLine, fixLines } from '../diagnose/advice.js';
import { withoutRepeats } from '../diagnose/confirm.js';
import { isBranch, isTag, shortRef } from '../git/refs.js';
import type { PushEntry } from '../queue/entry.js';
import { readQueue } from '../queue/read.js';
import { enqueue } from '../queue/write.js';
import type { Ending, Launch } from './launch.js';
import { planPush, whyUnqueueable, type Plan } from './plan.js';
import { runPrePush } from './pre-push.js';
import { findPushCause } from './push-cause.js';
import type { PushContext } from './push-context.js';
import { endAsQueued, outlookOf, queuedLine } from './queued.js';
import { record } from './report.js';

interface FailedPush {
  launch: Launch;
  ending: Ending;
  output: string;
}

/** A release's tag is easily forgotten once its branch has failed to go out. */
async function forgottenTagLines({ refs, repository }: PushContext, { updates }: Plan): Promise<string[]> {
  const commits = updates
    .filter((update) => isBranch(update.destination) && update.oid !== update.base)
    .map(({ oid }) => oid);
  const tags = [...refs].filter(([name, { peeled }]) => isTag(name) && commits.includes(peeled)).map(([name]) => name);
  if (tags.length === 0) return [];
  const { items } = await readQueue(repository);
  const queued = new Set(
    items.flatMap(({ entry }) => (entry.kind === 'push' ? entry.updates.map(({ source }) => source) : [])),
  );
  const names = tags.filter((name) => !queued.has(name)).map(shortRef);
  const subject =
    names.length === 1
      ? `tag ${names[0]} is on that commit and is`
      : `tags ${shortList(names, 3)} are on that commit and are`;
  return names.length > 0 ? [`${subject} not queued yet.`] : [];
}

/** Throws a UserError that says why not, where the push cannot be queued. */
async function queue(
  push: PushContext,
  plan: Plan,
  urls: PushContext['urls'],
  env: NodeJS.ProcessEnv,
): Promise<PushEntry[]> {
  if (plan.updates.length === 0) throw new UserError('it names no ref');
  const requests = [];
  for (const { actual, shown } of urls) {
    const verdict = await runPrePush(push, actual, plan.updates, env);
    if (verdict === 'refused') throw new UserError('the pre-push hook refused it');
    requests.push({
      kind: 'push',
      remote: push.remote,
      url: shown,
      ...plan,
      hookPending: verdict !== 'passed',
    } as const);
  }
  return requests.map((request) => enqueue(push.repository, request) as PushEntry);
}

/** Explains and queues a failed push, if a probe shows that it was cut off. Otherwise says nothing. */
export async function queueBlockedPush(push: PushContext, { launch, ending, output }: FailedPush): Promise<Ending> {
  const cause = await findPushCause(push, { code: ending.code, output });
  if (!cause) return ending;
  const diagnosis = { ...cause.diagnosis, findings: withoutRepeats(cause.diagnosis.findings) };
  const fixes = fixLines(diagnosis, 'to push now');
  let plan: Plan | undefined;
  let entries: PushEntry[];
  try {
    const obstacle = whyUnqueueable(push);
    if (obstacle) throw new UserError(obstacle);
    plan = await planPush(push);
    // The command has a fault of its own, which git has just named.
    if (!plan) return ending;
    entries = await queue(push, plan, cause.unreached, launch.env);
  } catch (error) {
    const byHand = `By hand, where the remote can be reached: ${commandLine(['git', ...launch.args])}`;
    say(causeLine(diagnosis), `NOT pushed, and not queued: ${errorMessage(error)}. ${byHand}`, ...fixes);
    return ending;
  } finally {
    record(diagnosis, push.repository);
  }
  say(
    `${causeLine(diagnosis)} The command itself is fine.`,
    `NOT pushed. ${queuedLine(entries)} ${outlookOf(entries, push.repository, push.config)}`,
    ...(await forgottenTagLines(push, plan).catch(() => [])),
    ...fixes,
  );
  return endAsQueued(push.repository);
}
