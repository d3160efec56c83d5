import { UserError } from '../../../base/errors.js';
import { listRefs, mustSucceed } from '../../../git/command.js';
import type { PushRow } from '../../../git/porcelain.js';
import { isBranch, isTag, refsNamed, shortRef } from '../../../git/refs.js';
import { trackingOf } from '../../../git/remotes.js';
import type { Update } from '../entry.js';
import type { PushContext } from './context.js';
import { effectiveRefspecs, isChosen, submoduleMode } from './limits.js';
import { withRehearsal, type Rehearse } from './rehearse.js';

export interface Pinned {
  updates: Update[];
  atomic: boolean;
  pushOptions: string[];
}

/** What a rehearsal must not be given, and what it sets for itself. */
const OWN_OPTIONS = ['--dry-run', '--porcelain', '--no-verify', '--no-quiet', '--no-signed', '--no-push-option'];

function believedRemoteRefs({ config, remote, refs }: PushContext): Map<string, string> {
  const { remoteRefOf } = trackingOf(config, remote);
  return new Map(
    [...refs].flatMap(([name, { oid }]) => [remoteRefOf(name)].flatMap((ref) => (ref ? [[ref, oid] as const] : []))),
  );
}

interface ShortDestination {
  name: string;
  isDeletion: boolean;
}

/** The configured refspecs that give a destination to those of `refspecs` that have none. */
function mappingRefspecs({ config, target }: PushContext, refspecs: readonly string[]): string[] {
  return refspecs.some((spec) => !spec.includes(':')) ? config.all(`remote.${target}.push`) : [];
}

/** The destinations that were given without `refs/`. Git looks those up on the remote. */
function shortDestinations(push: PushContext): ShortDestination[] {
  const deletes = push.args.options.has('delete');
  const given = effectiveRefspecs(push) ?? [];
  const refspecs = deletes ? given : [...given, ...mappingRefspecs(push, given)];
  return refspecs.flatMap((spec, index) => {
    if (refspecs[index - 1] === 'tag') return deletes ? { name: `refs/tags/${spec}`, isDeletion: true } : [];
    const name = deletes && spec !== 'tag' ? spec : /:([^:*]+)$/.exec(spec)?.[1];
    return name ? { name, isDeletion: deletes || /^\+?:/.test(spec) } : [];
  });
}

/** Where git needs to see a ref on the remote, as to delete it, the rehearsal's remote is given the likeliest of that name. */
function guessRemoteRef({ refs }: PushContext, name: string, believed: ReadonlyMap<string, string>): string {
  const candidates = /^(refs|heads|tags)\//.test(name)
    ? [name.replace(/^(refs\/)?/, 'refs/')]
    : [`refs/heads/${name}`, `refs/tags/${name}`];
  return (
    candidates.find((ref) => believed.has(ref)) ?? candidates.find((ref) => refs.has(ref)) ?? candidates[0] ?? name
  );
}

async function resolveObject({ git, refs }: PushContext, name: string): Promise<string> {
  return refs.get(name)?.oid ?? (await mustSucceed(git(['rev-parse', '--verify', '--end-of-options', name]))).trim();
}

async function leaseOf(
  push: PushContext,
  destination: string,
  base: string | null,
): Promise<Pick<Update, 'lease' | 'isLeaseSpelled'>> {
  const given = push.args.options.get('force-with-lease') ?? [];
  const named = given
    .flatMap((value) => (value === undefined ? [] : [value.split(/:(.*)/s)]))
    .find(([ref]) => ['', 'refs/', 'refs/heads/', 'refs/tags/'].some((prefix) => prefix + ref === destination));
  if (!named && !given.includes(undefined)) return { lease: null };
  const expected = named?.[1];
  // A lease that names the tracking ref would have followed each earlier push.
  const tracking = trackingOf(push.config, push.remote).trackingRefOf(destination);
  if (expected === undefined || (tracking && [tracking, shortRef(tracking)].includes(expected)))
    return { lease: base ?? '' };
  return { lease: expected && (await resolveObject(push, expected)), isLeaseSpelled: true };
}

const destinationsOf = (rows: PushRow[] | string): Set<string> =>
  new Set(typeof rows === 'string' ? [] : rows.map((row) => row.destination));

/** A dry run shows force only where the stale tracking ref needed it, so the `+` refspecs are rehearsed by themselves. */
async function forcedDestinations(push: PushContext, rehearse: Rehearse): Promise<Set<string>> {
  const refspecs = effectiveRefspecs(push) ?? [];
  const forced = [...refspecs, ...mappingRefspecs(push, refspecs)].filter((spec) => spec.startsWith('+'));
  const rows =
    forced.length > 0 ? await rehearse([...OWN_OPTIONS, '--no-follow-tags', '--no-recurse-submodules'], forced) : [];
  return destinationsOf(rows);
}

function wantsUpstream(push: PushContext): boolean {
  const { args, config, branch = '' } = push;
  const lacksUpstream = effectiveRefspecs(push) === undefined && !config.get(`branch.${shortRef(branch)}.merge`);
  return args.options.has('set-upstream') || (lacksUpstream && config.isOn('push.autosetupremote'));
}

interface Rehearsed {
  rows: PushRow[];
  /** The destinations that the command names, and not --follow-tags. */
  asked: Set<string>;
  forced: Set<string>;
}

async function rehearseAll(push: PushContext, rehearse: Rehearse): Promise<Rehearsed | string> {
  const { refspecs, spelledOut } = push.args;
  // Git is shown every option, so that one which it refuses is not taken for the sandbox's doing.
  const selecting = [...spelledOut, ...OWN_OPTIONS];
  const rows = await rehearse([...selecting, '--no-recurse-submodules'], refspecs);
  if (typeof rows === 'string') return rows;
  if (spelledOut.some((option) => option.includes('\n'))) return 'an option has a line break in it';
  if (rows.some((row) => row.summary.includes('remote ref updated since checkout'))) {
    throw new UserError('--force-if-includes would refuse it, as the tracking ref has commits that were never merged');
  }
  const checksSubmodules = /^(check|on-demand)$/.test(submoduleMode(push) ?? '');
  if (
    checksSubmodules &&
    typeof (await rehearse([...selecting, '--recurse-submodules=check'], refspecs)) === 'string'
  ) {
    throw new UserError('it needs submodule commits that are on no remote; push those first');
  }
  const followsTags = isChosen(push, 'follow-tags', 'push.followtags');
  const asked = followsTags
    ? await rehearse([...selecting, '--no-follow-tags', '--no-recurse-submodules'], refspecs)
    : rows;
  return { rows, asked: destinationsOf(asked), forced: await forcedDestinations(push, rehearse) };
}

/** Pins what the push means right now. Gives git's objection where it would refuse the command, network or no network. */
export async function pinPush(push: PushContext): Promise<Pinned | string> {
  const { args, branch, config, git, refs } = push;
  const believed = believedRemoteRefs(push);
  const short = shortDestinations(push);
  const [anyRef] = refs.values();
  const rehearseWith = (assumed: readonly ShortDestination[]): Promise<Rehearsed | string> => {
    const guessed = assumed.map(({ name }) => [guessRemoteRef(push, name, believed), anyRef?.peeled ?? ''] as const);
    return withRehearsal(push, new Map([...(anyRef ? guessed : []), ...believed]), (rehearse) =>
      rehearseAll(push, rehearse),
    );
  };
  const first = await rehearseWith(short.filter(({ isDeletion }) => isDeletion));
  // From a detached HEAD a short destination works only if the remote has it, which the replay will find out.
  const rehearsed =
    typeof first === 'string' && first.includes('not a full refname') ? await rehearseWith(short) : first;
  if (typeof rehearsed === 'string') return rehearsed;

  const { rows, asked, forced } = rehearsed;
  const hasTags = branch && rows.some((row) => isTag(row.destination));
  const tagsOnBranch = hasTags ? await listRefs(git, `--merged=${branch}`, 'refs/tags') : undefined;
  const setsUpstream = wantsUpstream(push);
  // Repeat the -u: the entry that has it may be replaced, and a sandbox cannot read what a replay remembers.
  const awaitsUpstream = (source: string, destination: string): boolean =>
    push.queuedUpstreams.some(
      (one) => one.source === source && one.destination === destination && one.remote === push.target,
    );
  const updates: Update[] = [];
  for (const row of rows) {
    const isDeletion = row.source === '' || row.source === '(delete)';
    const name = row.source === 'HEAD' ? (branch ?? 'HEAD') : row.source;
    const source = refs.has(name) ? name : null;
    const { destination } = row;
    const base = believed.get(destination) ?? null;
    const force = args.options.has('force') || forced.has(destination);
    updates.push({
      source,
      destination,
      oid: isDeletion ? null : await resolveObject(push, name),
      base,
      force,
      ...(force ? { lease: null } : await leaseOf(push, destination, base)),
      setUpstream: (setsUpstream || awaitsUpstream(name, destination)) && isBranch(name) && isBranch(destination),
      followed: !isDeletion && !asked.has(destination),
      onBranch: tagsOnBranch?.has(name) ? (branch ?? null) : null,
      typedSource: isDeletion || row.source === source ? undefined : row.source,
      typedDestination: short.find(({ name: typed }) => refsNamed(typed).flat().includes(destination))?.name,
    });
  }
  const pushOptions = args.options.has('no-push-option')
    ? []
    : (args.options.get('push-option')?.map(String) ?? config.list('push.pushoption'));
  return { updates, atomic: args.options.has('atomic'), pushOptions };
}
