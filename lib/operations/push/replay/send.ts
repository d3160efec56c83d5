import { unique } from '../../../base/lists.js';
import { isBranch, isTag } from '../../../git/refs.js';
import type { PushEntry, Update } from '../entry.js';
import type { Rejection } from '../plan/memory.js';
import { findLacking } from '../plan/step.js';
import type { TagReach } from '../plan/tags.js';
import type { PushStep, RefPush } from '../plan/types.js';
import type { Remote, RemoteAnswer } from './remote.js';

/** Leaves the workspace as plain git would after these updates. */
type Recorder = (entry: PushEntry, updates: readonly Update[]) => Promise<unknown>;

/** Branches first, and then only the tags that carry no commit of a rejected branch. `unsent` has the other tags. */
async function sendInOrder(
  remote: Remote,
  { entry, lacking }: PushStep,
  reach: TagReach,
): Promise<RemoteAnswer & { unsent: Update[] }> {
  const tags = new Set(entry.atomic ? [] : lacking.filter(({ destination }) => isTag(destination)));
  const branches = lacking.filter((update) => !tags.has(update));
  const first = await remote.push(entry, branches);
  const rejected = first.rejections.map(({ update }) => update);
  const arrived = branches.filter((update) => !rejected.includes(update));
  const unsent = new Set(
    [...tags].filter((tag) => rejected.length > 0 && reach.carries([tag], entry.url, rejected, arrived)),
  );
  const second = await remote.push(
    entry,
    [...tags].filter((tag) => !unsent.has(tag)),
  );
  return {
    reason: first.reason ?? second.reason,
    rejections: [...first.rejections, ...second.rejections],
    said: unique([...first.said, ...second.said]),
    unsent: [...unsent],
  };
}

/** Plain git would have sent the pushes that the rejected one replaced, up to the first bad one. */
async function sendContained(record: Recorder, remote: Remote, contained: readonly RefPush[]): Promise<void> {
  for (const { entry, update } of contained) {
    if ((await remote.push(entry, await findLacking([update], remote))).reason !== null) return;
    await record(entry, [update]);
  }
}

/** Carries out one step. After a rejection it records what did arrive, and `rejections` has the branches that did not. */
export async function send(
  record: Recorder,
  remote: Remote,
  step: PushStep,
  contained: readonly RefPush[],
  reach: TagReach,
): Promise<RemoteAnswer> {
  const { unsent, ...answer } = await sendInOrder(remote, step, reach);
  if (answer.reason === null) return answer;
  const missing = new Set([...unsent, ...answer.rejections.map(({ update }) => update)]);
  const arrived = step.entry.updates.filter((update) => !missing.has(update));
  await record(step.entry, arrived);
  const rejections: Rejection[] = [];
  for (const rejection of answer.rejections.filter(({ update }) => isBranch(update.destination))) {
    const { destination } = rejection.update;
    await sendContained(
      record,
      remote,
      contained.filter(({ update }) => update.destination === destination),
    );
    rejections.push({ ...rejection, tip: remote.refs.get(destination) });
  }
  return { ...answer, rejections };
}
