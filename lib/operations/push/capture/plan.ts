import { UserError } from '../../../base/errors.js';
import { listRefs, mustSucceed } from '../../../git/command.js';
import type { PushRow } from '../../../git/porcelain.js';
import { isBranch, isTag, shortRef } from '../../../git/refs.js';
import { trackingOf } from '../../../git/remotes.js';
import type { Update } from '../entry.js';
import type { PushContext } from './context.js';
import { withRehearsal, type Rehearse } from './rehearse.js';

export interface Plan {
  updates: Update[];
  atomic: boolean;
  pushOptions: string[];
}

/** The options that change which refs are pushed. */
const SELECTING = [
  'all',
  'branches',
  'tags',
  'delete',
  'follow-tags',
  'no-follow-tags',
  'force-with-lease',
  'force-if-includes',
];

const isChosen = ({ args, config }: PushContext, option: string, setting: string): boolean =>
  args.options.has(option) || (!args.options.has(`no-${option}`) && config.isOn(setting));

/** The refspecs that apply, or undefined where `push.default` decides. */
function effectiveRefspecs({ args, config, target }: PushContext): string[] | undefined {
  if (args.refspecs.length > 0 || ['all', 'branches', 'tags'].some((name) => args.options.has(name)))
    return args.refspecs;
  const configured = config.all(`remote.${target}.push`);
  return configured.length > 0 ? configured : undefined;
}

function submoduleMode({ args, config }: PushContext): string | undefined {
  if (args.options.has('no-recurse-submodules')) return 'no';
  const inherited = config.isOn('submodule.recurse') ? 'on-demand' : undefined;
  return args.options.get('recurse-submodules')?.at(-1) ?? config.get('push.recursesubmodules') ?? inherited;
}

/** Why a push cannot be pinned now and replayed later, if it cannot. */
export function whyUnqueueable(push: PushContext): string | undefined {
  const { args, config, target } = push;
  const refspecs = effectiveRefspecs(push);
  const isMatching = refspecs?.some((spec) => /^\+?:$/.test(spec)) ?? config.get('push.default') === 'matching';
  const dependent = isChosen(push, 'mirror', `remote.${target}.mirror`)
    ? '--mirror'
    : args.options.has('prune')
      ? '--prune'
      : undefined;
  if (args.options.has('dry-run')) return 'a dry run is never queued';
  if (dependent ?? isMatching) return `${dependent ?? 'a matching push'} depends on what the remote holds`;
  if (isChosen(push, 'signed', 'push.gpgsign') && !/^(no|false)$/.test(args.options.get('signed')?.at(-1) ?? '')) {
    return 'a signed push needs a live exchange with the remote';
  }
  if (args.options.has('receive-pack') || args.options.has('exec')) return '--receive-pack names a program to run';
  return submoduleMode(push) === 'only' ? 'each submodule needs a push of its own' : undefined;
}

function believedRemoteRefs({ config, remote, refs }: PushContext): Map<string, string> {
  const { remoteRefOf } = trackingOf(config, remote);
  return new Map(
    [...refs].flatMap(([name, { oid }]) => [remoteRefOf(name)].flatMap((ref) => (ref ? [[ref, oid] as const] : []))),
  );
}

/** Git deletes only what it sees on the remote. A short name that nothing here knows may be a branch or a tag. */
function guessDeleted({ args, refs }: PushContext, believed: ReadonlyMap<string, string>): string[][] {
  return args.refspecs
    .flatMap((spec, index) => {
      if (args.refspecs[index - 1] === 'tag') return args.options.has('delete') ? `refs/tags/${spec}` : [];
      return args.options.has('delete') && spec !== 'tag' ? spec : (/^\+?:(.+)/.exec(spec)?.[1] ?? []);
    })
    .map((name) => {
      const candidates = /^(refs|heads|tags)\//.test(name)
        ? [name.replace(/^(refs\/)?/, 'refs/')]
        : [`refs/heads/${name}`, `refs/tags/${name}`];
      const known = candidates.find((ref) => believed.has(ref)) ?? candidates.find((ref) => refs.has(ref));
      return known ? [known] : candidates;
    });
}

async function resolveObject({ git, refs }: PushContext, name: string): Promise<string> {
  return refs.get(name)?.oid ?? (await mustSucceed(git(['rev-parse', '--verify', '--end-of-options', name]))).trim();
}

async function leaseOf(push: PushContext, destination: string, base: string | null): Promise<string | null> {
  const given = push.args.options.get('force-with-lease') ?? [];
  const named = given
    .flatMap((value) => (value === undefined ? [] : [value.split(/:(.*)/s)]))
    .find(([ref]) => ['', 'refs/', 'refs/heads/', 'refs/tags/'].some((prefix) => prefix + ref === destination));
  if (!named && !given.includes(undefined)) return null;
  const expected = named?.[1];
  return expected === undefined ? (base ?? '') : expected && resolveObject(push, expected);
}

/** A dry run shows force only where the stale tracking ref needed it, so the `+` refspecs are rehearsed by themselves. */
async function forcedDestinations(push: PushContext, rehearse: Rehearse): Promise<Set<string>> {
  const refspecs = effectiveRefspecs(push) ?? [];
  const mapped = refspecs.some((spec) => !spec.includes(':')) ? push.config.all(`remote.${push.target}.push`) : [];
  const forced = [...refspecs, ...mapped].filter((spec) => spec.startsWith('+'));
  const rows = forced.length > 0 ? await rehearse(['--no-follow-tags', '--no-recurse-submodules'], forced) : [];
  return new Set(rows?.map((row) => row.destination));
}

function wantsUpstream(push: PushContext): boolean {
  const { args, config, branch = '' } = push;
  const lacksUpstream = effectiveRefspecs(push) === undefined && !config.get(`branch.${shortRef(branch)}.merge`);
  return args.options.has('set-upstream') || (lacksUpstream && config.isOn('push.autosetupremote'));
}

async function rehearseAll(
  push: PushContext,
  rehearse: Rehearse,
): Promise<{ rows: PushRow[]; asked: Set<string> } | undefined> {
  const { options, refspecs } = push.args;
  const selecting = SELECTING.flatMap((name) =>
    (options.get(name) ?? []).map((value) => `--${name}${value ? `=${value}` : ''}`),
  );
  const rows = await rehearse([...selecting, '--no-recurse-submodules'], refspecs);
  if (!rows) return undefined;
  if (rows.some((row) => row.summary.includes('remote ref updated since checkout'))) {
    throw new UserError('--force-if-includes would refuse it, as the tracking ref has commits that were never merged');
  }
  const checksSubmodules = /^(check|on-demand)$/.test(submoduleMode(push) ?? '');
  if (checksSubmodules && !(await rehearse([...selecting, '--recurse-submodules=check'], refspecs))) {
    throw new UserError('it needs submodule commits that are on no remote; push those first');
  }
  const followsTags = isChosen(push, 'follow-tags', 'push.followtags');
  const asked = followsTags
    ? await rehearse([...selecting, '--no-follow-tags', '--no-recurse-submodules'], refspecs)
    : rows;
  return { rows, asked: new Set(asked?.map((row) => row.destination)) };
}

/** Pins what the push means right now. Undefined where git would refuse the command, network or no network. */
export async function planPush(push: PushContext): Promise<Plan | undefined> {
  const { args, branch, config, git, refs } = push;
  const believed = believedRemoteRefs(push);
  const deleted = guessDeleted(push, believed);
  const [anyRef] = refs.values();
  const seed = new Map([
    ...deleted.flatMap(([ref]) => (ref && anyRef ? [[ref, anyRef.peeled] as const] : [])),
    ...believed,
  ]);
  const rehearsed = await withRehearsal(push, seed, async (rehearse) => {
    const all = await rehearseAll(push, rehearse);
    return all && { ...all, forced: await forcedDestinations(push, rehearse) };
  });
  if (!rehearsed) return undefined;

  const { rows, asked, forced } = rehearsed;
  const hasTags = branch && rows.some((row) => isTag(row.destination));
  const tagsOnBranch = hasTags ? await listRefs(git, `--merged=${branch}`, 'refs/tags') : undefined;
  const setsUpstream = wantsUpstream(push);
  const updates: Update[] = [];
  for (const row of rows) {
    const isDeletion = row.source === '' || row.source === '(delete)';
    const name = row.source === 'HEAD' ? (branch ?? 'HEAD') : row.source;
    const source = refs.has(name) ? name : null;
    const alternatives = isDeletion ? deleted.find(([first]) => first === row.destination) : undefined;
    for (const destination of alternatives ?? [row.destination]) {
      const base = believed.get(destination) ?? null;
      const force = args.options.has('force') || forced.has(destination);
      updates.push({
        source,
        destination,
        oid: isDeletion ? null : await resolveObject(push, name),
        base,
        force,
        lease: force ? null : await leaseOf(push, destination, base),
        setUpstream: setsUpstream && isBranch(name) && isBranch(destination),
        followed: !isDeletion && !asked.has(destination),
        onBranch: tagsOnBranch?.has(name) ? (branch ?? null) : null,
      });
    }
  }
  const configured = config.all('push.pushoption');
  const pushOptions = args.options.get('push-option')?.map(String) ?? configured.slice(configured.lastIndexOf('') + 1);
  return { updates, atomic: args.options.has('atomic'), pushOptions };
}
