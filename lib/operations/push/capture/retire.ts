import { attempt } from '../../../base/errors.js';
import { shortList } from '../../../base/text.js';
import { say } from '../../../gate/show.js';
import { notContained } from '../../../git/history.js';
import { setAside } from '../../../queue/departed.js';
import type { Draft } from '../../../queue/entry.js';
import { readQueue } from '../../../queue/read.js';
import { enqueue } from '../../../queue/write.js';
import { pushKind, type PushEntry, type Update } from '../entry.js';
import { planLanding } from '../plan/landing.js';
import { upstreamSettings } from '../upstream.js';
import type { PushContext } from './context.js';
import { whyUnqueueable } from './limits.js';
import { pinPush } from './pin.js';
import { skipsHook } from './pre-push.js';

const HOOK_NEVER_RAN =
  'the pre-push hook of the queued push has never run. If it is that of Git LFS, the remote lacks files: git lfs push --all REMOTE BRANCH sends them.';

/**
 * Sets the upstreams that the retired entries would have set. Where the sandbox guards git's configuration, the landed
 * push is queued with -u: the replay finds that the remote has it, and sets them.
 */
async function passOnUpstreams(push: PushContext, landed: Draft<PushEntry>, upstreams: Update[]): Promise<void> {
  const settings = upstreams.flatMap((update) => upstreamSettings(push.config, landed.remote ?? landed.url, update));
  for (const [key, value] of settings) {
    if (push.config.get(key) === value || (await push.git(['config', '--local', '--replace-all', key, value])).ok)
      continue;
    const updates = upstreams.map((update) => ({ ...update, force: false, lease: null, setUpstream: true }));
    return void enqueue(push.repository, pushKind, { ...landed, updates, pushOptions: [] });
  }
}

/** After a push that succeeded, takes out the entries that it has delivered or replaced. */
export async function retireCovered(push: PushContext, startedAt: number): Promise<void> {
  const { repository, remote, urls, git } = push;
  const { entries } = await readQueue(repository, [pushKind]);
  // The refs are read after the push, and may have moved during it, so what was queued meanwhile is not judged by them.
  const queued = entries.filter(({ askedAt }) => Date.parse(askedAt) < startedAt);
  const [some] = queued.filter(({ url }) => urls.some(({ shown }) => shown === url));
  const pinned = some && !whyUnqueueable(push) ? await pinPush(push) : undefined;
  if (!some || typeof pinned !== 'object') return;
  const notIn = (tip: string, commits: readonly string[]): Promise<Set<string>> => notContained(git, commits, [tip]);
  const done = { delivered: [] as string[], replaced: [] as string[] };
  for (const { shown: url } of urls) {
    const landed = { kind: 'push', remote, url, ...pinned, hookPending: false } as const;
    const { retired, upstreams } = await planLanding(queued, { ...some, ...landed, id: 'landed' }, { notIn });
    // Where the queue is read-only an entry stays, and the next replay finds that the remote has it.
    for (const [entry, how] of retired) attempt(() => (setAside(entry, how), done[how].push(entry.id)));
    await passOnUpstreams(push, landed, upstreams);
    if ([...retired.keys()].some(({ hookPending }) => hookPending) && (await skipsHook(push, process.env)))
      say(HOOK_NEVER_RAN);
  }
  for (const [how, ids] of Object.entries(done))
    if (ids.length > 0) say(`this push ${how} what was queued as ${shortList(ids, 5)}.`);
}
