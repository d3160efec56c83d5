import { UserError } from '../../../base/errors.js';
import { commandLine, isGarbled, shortList } from '../../../base/text.js';
import { realDenials } from '../../../diagnose/confirm.js';
import { probesFromHere } from '../../../diagnose/evidence/probes.js';
import { isBranch, isTag, shortRef } from '../../../git/refs.js';
import type { Draft } from '../../../queue/entry.js';
import { readQueue } from '../../../queue/read.js';
import { loginsFor } from '../../../trust/logins.js';
import { OwnFault, type Blocked, type Call, type Ended } from '../../types.js';
import { pushKind, type PushEntry, type Update } from '../entry.js';
import { needsExistingRef } from '../plan/step.js';
import { findPushCause, type PushCause } from './cause.js';
import type { PushContext } from './context.js';
import { whyUnqueueable } from './limits.js';
import { pinPush } from './pin.js';
import { runPrePush, skipsHook } from './pre-push.js';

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

function existingRefLines(updates: readonly Update[]): string[] {
  const name = updates.find((update) => update.oid !== null && needsExistingRef(update))?.typedDestination;
  return name
    ? [`as with git, that works only if the remote has ${name} already. To create it, push to refs/heads/${name}.`]
    : [];
}

/** Git knows nothing yet of the upstream that a queued push will set, so with the network a plain `git push` would fail. */
function spelledOut({ hasQueuedUpstream, queuedUpstreams, branch, args, target }: PushContext): string | undefined {
  const upstream = queuedUpstreams.find(({ source }) => source === branch);
  if (!hasQueuedUpstream || !upstream || upstream.remote !== target) return undefined;
  if (['all', 'branches', 'tags'].some((option) => args.options.has(option))) return undefined;
  const [source, destination] = [shortRef(upstream.source), shortRef(upstream.destination)];
  const options = args.spelledOut.filter((option) => option !== '--set-upstream');
  return commandLine([
    'git',
    'push',
    '-u',
    ...options,
    target,
    source === destination ? source : `${source}:${destination}`,
  ]);
}

async function draftsFor(
  cause: PushCause,
  { args, env }: Call,
  { output }: Ended,
): Promise<Draft<PushEntry>[] | undefined> {
  const { push, unreached } = cause;
  const obstacle = whyUnqueueable(push);
  if (obstacle) throw new UserError(obstacle);
  const plan = await pinPush(push);
  if (isGarbled(JSON.stringify([args, plan, unreached])))
    throw new UserError('a name or an option in it is not UTF-8, and rw would send other bytes');
  if (typeof plan === 'string') {
    // If git failed before it reached the network, its own error stands.
    if (!output.suspicions.some(({ capability }) => capability === 'network')) return undefined;
    if (plan.includes('not a full refname'))
      throw new OwnFault('a detached HEAD or a bare commit names no branch to push to. Push HEAD:refs/heads/NAME');
    throw new OwnFault(`git would refuse it with the network too (${plan}). Mend that, and push again`);
  }
  if (plan.updates.length === 0) throw new UserError('it names no ref');
  const drafts: Draft<PushEntry>[] = [];
  const hookSkipped = (await skipsHook(push, env)) || undefined;
  for (const { actual, shown } of unreached) {
    const hook = await runPrePush(cause, actual, plan.updates, env);
    if (hook === 'refused')
      throw new OwnFault('the pre-push hook refused it. Fix what it reported above, and push again');
    drafts.push({
      kind: 'push',
      remote: push.remote,
      url: shown,
      ...plan,
      hookPending: hook === 'pending',
      hookSkipped,
      logins: loginsFor(shown, push.config),
    });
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
  const command = spelledOut(push);
  return {
    repository: push.repository,
    cause: await realDenials(
      [],
      await probesFromHere(),
      causes.flatMap(({ findings }) => findings),
    ),
    otherwise: `by hand, where the remote can be reached: ${call.args.some(isGarbled) ? 'the same command' : (command ?? commandLine(['git', ...call.args]))}`,
    now: command && `to push now, as ${command}`,
    async pin() {
      for (const cause of causes) {
        const more = await draftsFor(cause, call, ended);
        if (!more) return undefined;
        drafts.push(...more);
      }
      return drafts;
    },
    async remarks() {
      const updates = drafts.flatMap((draft) => draft.updates);
      return [...existingRefLines(updates), ...(await forgottenTagLines(push, updates))];
    },
  };
}
