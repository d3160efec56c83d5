import { UserError } from '../../../base/errors.js';
import { commandLine, isGarbled, shortList } from '../../../base/text.js';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { isBranch, isTag, shortRef } from '../../../git/refs.js';
import type { Draft } from '../../../queue/entry.js';
import { readQueue } from '../../../queue/read.js';
import type { Blocked, Call, Ended } from '../../types.js';
import { pushKind, type PushEntry, type Update } from '../entry.js';
import { findPushCause, type PushCause } from './cause.js';
import type { PushContext } from './context.js';
import { whyUnqueueable } from './limits.js';
import { planPush } from './plan.js';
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

async function draftsFor(cause: PushCause, { args, env }: Call): Promise<Draft<PushEntry>[] | undefined> {
  const { push, unreached } = cause;
  const obstacle = whyUnqueueable(push);
  if (obstacle) throw new UserError(obstacle);
  const plan = await planPush(push);
  if (isGarbled(JSON.stringify([args, plan, unreached])))
    throw new UserError('a name or an option in it is not UTF-8, and rw would send other bytes');
  if (!plan) return undefined;
  if (plan.updates.length === 0) throw new UserError('it names no ref');
  const drafts: Draft<PushEntry>[] = [];
  for (const { actual, shown } of unreached) {
    const hook = await runPrePush(cause, actual, plan.updates, env);
    if (hook === 'refused') throw new UserError('the pre-push hook refused it');
    drafts.push({ kind: 'push', remote: push.remote, url: shown, ...plan, hookPending: hook === 'pending' });
  }
  return drafts;
}

/** Undefined unless the evidence shows that the push was cut off. */
export async function findBlockedPush(
  pushes: readonly PushContext[],
  call: Call,
  ended: Ended,
): Promise<Blocked<PushEntry> | undefined> {
  const causes = (await Promise.all(pushes.map((push) => findPushCause(push, ended)))).flatMap((cause) => cause ?? []);
  const push = causes[0]?.push;
  if (!push) return undefined;
  const drafts: Draft<PushEntry>[] = [];
  return {
    repository: push.repository,
    cause: await realDenials(
      [],
      await probesFromHere(),
      causes.flatMap(({ findings }) => findings),
    ),
    otherwise: `by hand, where the remote can be reached: ${call.args.some(isGarbled) ? 'the same command' : commandLine(['git', ...call.args])}`,
    async pin() {
      for (const cause of causes) {
        const more = await draftsFor(cause, call);
        if (!more) return undefined;
        drafts.push(...more);
      }
      return drafts;
    },
    remarks: () =>
      forgottenTagLines(
        push,
        drafts.flatMap(({ updates }) => updates),
      ),
  };
}
