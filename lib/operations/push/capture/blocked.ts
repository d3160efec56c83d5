import { UserError } from '../../../base/errors.js';
import { commandLine, shortList } from '../../../base/text.js';
import { isBranch, isTag, shortRef } from '../../../git/refs.js';
import type { Draft } from '../../../queue/entry.js';
import { readQueue } from '../../../queue/read.js';
import type { Blocked, Call, Ended } from '../../types.js';
import { pushKind, type PushEntry, type Update } from '../entry.js';
import { findPushCause } from './cause.js';
import type { PushContext } from './context.js';
import { planPush, whyUnqueueable, type Plan } from './plan.js';
import { runPrePush } from './pre-push.js';

/** A release's tag is easily forgotten once its branch has failed to go out. */
async function forgottenTagLines({ refs, repository }: PushContext, updates: readonly Update[]): Promise<string[]> {
  const commits = updates
    .filter((update) => isBranch(update.destination) && update.oid !== update.base)
    .map(({ oid }) => oid);
  const tags = [...refs].filter(([name, { peeled }]) => isTag(name) && commits.includes(peeled)).map(([name]) => name);
  if (tags.length === 0) return [];
  const { entries } = await readQueue(repository, [pushKind]);
  const queued = new Set(entries.flatMap((entry) => entry.updates.map(({ source }) => source)));
  const names = tags.filter((name) => !queued.has(name)).map(shortRef);
  const subject =
    names.length === 1
      ? `tag ${names[0]} is on that commit and is`
      : `tags ${shortList(names, 3)} are on that commit and are`;
  return names.length > 0 ? [`${subject} not queued yet.`] : [];
}

/** Undefined unless a probe shows that the push was cut off. */
export async function findBlockedPush(
  push: PushContext,
  call: Call,
  ended: Ended,
): Promise<Blocked<PushEntry> | undefined> {
  const cause = await findPushCause(push, ended);
  if (!cause) return undefined;
  let plan: Plan | undefined;
  return {
    repository: push.repository,
    cause: cause.diagnosis,
    otherwise: `by hand, where the remote can be reached: ${commandLine(['git', ...call.args])}`,
    async pin() {
      const obstacle = whyUnqueueable(push);
      if (obstacle) throw new UserError(obstacle);
      plan = await planPush(push);
      if (!plan) return undefined;
      if (plan.updates.length === 0) throw new UserError('it names no ref');
      const drafts: Draft<PushEntry>[] = [];
      for (const { actual, shown } of cause.unreached) {
        const hook = await runPrePush(push, actual, plan.updates, call.env);
        if (hook === 'refused') throw new UserError('the pre-push hook refused it');
        drafts.push({ kind: 'push', remote: push.remote, url: shown, ...plan, hookPending: hook !== 'passed' });
      }
      return drafts;
    },
    remarks: () => forgottenTagLines(push, plan?.updates ?? []),
  };
}
