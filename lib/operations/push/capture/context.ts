import { linesOf } from '../../../base/text.js';
import { exec } from '../../../gate/unguarded.js';
import { makeGit, mustSucceed, type Git } from '../../../git/command.js';
import { GitConfig } from '../../../git/config.js';
import { expandAliases, parseInvocation, type Invocation } from '../../../git/invocation.js';
import { parsePushArgs, type PushArgs } from '../../../git/push-args.js';
import { shortRef } from '../../../git/refs.js';
import { defaultPushRemote, pushUrls, remoteNames } from '../../../git/remotes.js';
import type { Repository } from '../../../git/repository.js';
import { publicUrl } from '../../../git/url.js';
import { readQueue } from '../../../queue/read.js';
import type { Call } from '../../types.js';
import { pushKind, type PushEntry } from '../entry.js';
import { inOrderAsked, inOrderOfUpstreams, withoutStaleLeases } from '../plan/replace.js';

export interface LocalRef {
  oid: string;
  /** What an annotated tag points at; otherwise the same as `oid`. */
  peeled: string;
}

/** An upstream that a queued `git push -u` has yet to set. `remote` is a name or a URL. */
export interface QueuedUpstream {
  source: string;
  remote: string;
  destination: string;
}

/** A `git push` command, with everything about the repository that decides what it means. */
export interface PushContext {
  git: Git;
  config: GitConfig;
  repository: Repository;
  args: PushArgs;
  refs: Map<string, LocalRef>;
  /** The checked-out branch's full name. */
  branch: string | undefined;
  /** As git would name it to a hook: a remote's name, or a URL. */
  target: string;
  remote: string | null;
  /** It is one of a group of remotes that the command named. */
  isInGroup: boolean;
  queuedUpstreams: QueuedUpstream[];
  /** The command names no ref, and means what it will once a queued push has set the upstream. Git itself may have stopped at that. */
  hasQueuedUpstream: boolean;
  /** `actual` may hold a credential. */
  urls: { actual: string; shown: string }[];
}

function upstreamsIn(entries: readonly PushEntry[], config: GitConfig): QueuedUpstream[] {
  const last = new Map<string, QueuedUpstream>();
  for (const { entry, update } of inOrderOfUpstreams(withoutStaleLeases(inOrderAsked(entries)))) {
    const { source, destination } = update;
    if (source) last.set(source, { source, destination, remote: entry.remote ?? entry.url });
  }
  return [...last.values()].filter((one) => settingsFor(one).some(([key, value]) => config.get(key) !== value));
}

const settingsFor = ({ source, remote, destination }: QueuedUpstream): [string, string][] => [
  [`branch.${shortRef(source)}.remote`, remote],
  [`branch.${shortRef(source)}.merge`, destination],
];

const REF_FORMAT = '--format=%(refname)\t%(objectname)\t%(*objectname)\t%(HEAD)\t%(symref)';

function parseLocalRefs(listing: string): Pick<PushContext, 'refs' | 'branch'> {
  const refs = new Map<string, LocalRef>();
  let branch: string | undefined;
  for (const line of linesOf(listing)) {
    const [name = '', oid = '', peeled, head, symbolic] = line.split('\t');
    if (!symbolic || (name.startsWith('refs/remotes/') && !name.endsWith('/HEAD')))
      refs.set(name, { oid, peeled: peeled || oid });
    if (head === '*') branch = name;
  }
  return { refs, branch };
}

/**
 * One for each remote that the command pushes to. Undefined where an option is one that rw does not know. A push that has
 * landed went by the upstream that git knew. Any other is taken to mean the one that a queued push will set.
 */
export async function openPushes(
  call: Call,
  repository: Repository,
  { hasLanded = false } = {},
): Promise<PushContext[] | undefined> {
  const gitFor = ({ globals }: Invocation): Git => makeGit([call.program, ...globals], {}, exec);
  const typed = parseInvocation(call.args);
  const listing = gitFor(typed)(['for-each-ref', REF_FORMAT]);
  const [typedConfig, queue] = await Promise.all([
    GitConfig.read(gitFor(typed)),
    hasLanded ? undefined : readQueue(repository, [pushKind]),
  ]);
  let config = typedConfig;
  const invocation = expandAliases(
    typed,
    (verb) => config.get(`alias.${verb.toLowerCase()}`) ?? config.get(`alias.${verb}.command`),
  );
  const { refs, branch } = parseLocalRefs((await listing).stdout);
  const queuedUpstreams = upstreamsIn(queue?.entries ?? [], config);
  const upstream = queuedUpstreams.find(({ source }) => source === branch);
  invocation.globals.push(...(upstream ? settingsFor(upstream) : []).flatMap((setting) => ['-c', setting.join('=')]));
  const git = gitFor(invocation);
  // An alias may bring options of its own, such as -c.
  if (invocation.globals.length > parseInvocation(call.args).globals.length) config = await GitConfig.read(git);
  const args = invocation.verb === 'push' ? parsePushArgs(invocation.args) : undefined;
  if (!args) return undefined;
  await mustSucceed(listing);
  const group = config.all(`remotes.${args.target}`).flatMap((names) => names.split(/\s+/).filter(Boolean));
  const targets = group.length > 0 ? group : [args.target ?? defaultPushRemote(config, branch && shortRef(branch))];
  const hasQueuedUpstream = args.refspecs.length === 0 && upstream !== undefined;
  return targets.map((target) => {
    const urls = pushUrls(config, target).map((actual) => ({ actual, shown: publicUrl(actual, repository.worktree) }));
    const remote = remoteNames(config).includes(target) ? target : null;
    return {
      git,
      config,
      repository,
      args,
      refs,
      branch,
      target,
      urls,
      remote,
      isInGroup: group.length > 0,
      queuedUpstreams,
      hasQueuedUpstream,
    };
  });
}
