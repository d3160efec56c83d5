import { unique } from '../../../base/lists.js';
import { abbreviateHome } from '../../../base/paths.js';
import { briefUrl, count, indent, linesOf, quoted } from '../../../base/text.js';
import type { Git } from '../../../git/command.js';
import { isBranch, isTag, refLabel, shortId, shortRef } from '../../../git/refs.js';
import { doubtOf, type Hold } from '../../../reasons/holds.js';
import { borrowedStores, exposedSettings, showSetting } from '../../../trust/transport-settings.js';
import type { Workspace } from '../../../workspace/open.js';
import type { Content } from '../content/look.js';
import { isForced, isOrdinary, type PushEntry, type Update } from '../entry.js';
import type { HookText } from './pre-push.js';

const COMMITS_SHOWN = 10;
const TAGS_IN_DETAIL = 5;
const FILES_SHOWN = 20;
const REFS_IN_A_BRIEF = 30;
const DIFF_LINES = 2000;

/** The commits in `tip` that none of `known` has. Ids that are not in the repository count for nothing. */
async function commitLines(git: Git, sign: string, tip: string, known: readonly string[]): Promise<string[]> {
  const input = `${[tip, ...known.map((oid) => `^${oid}`)].join('\n')}\n`;
  const log = [
    'rev-list',
    '--ignore-missing',
    '--stdin',
    '--max-count=1000',
    '--no-commit-header',
    '--format=%h %s (%an)',
  ];
  const commits = linesOf((await git(log, { input })).stdout);
  const more = commits.length - COMMITS_SHOWN;
  const rest = more > 0 ? [`${sign} and ${commits.length === 1000 ? 'over ' : ''}${count(more, 'more commit')}`] : [];
  // A line is cut between words, as half a secret would not be recognised and hidden.
  return [
    ...commits.slice(0, COMMITS_SHOWN).map((commit) => `${sign} ${commit.replace(/^(.{160}\S{0,300}).*/s, '$1')}`),
    ...rest,
  ];
}

export async function updateLines(
  workspace: Workspace,
  update: Update,
  { remoteRefs, git = workspace.view }: Omit<PushView, 'updates'>,
): Promise<string[]> {
  const { destination, oid, lease, force } = update;
  const current = remoteRefs ? remoteRefs.get(destination) : (update.base ?? undefined);
  const condition = lease === null ? '' : `, if the remote still has ${lease ? shortId(lease) : 'no such ref'}`;
  const isStale = remoteRefs !== undefined && lease !== null && current !== undefined && current !== lease;
  const warning = isStale ? ['WARNING: someone has pushed to it since, so the remote will reject this'] : [];
  if (oid === null) {
    const others = [...(remoteRefs ?? [])].flatMap(([name, id]) => (name !== destination && isBranch(name) ? id : []));
    return [
      `DELETE ${refLabel(destination)}${current ? ` (${shortId(current)})` : ''}${condition}`,
      ...indent([...warning, ...(remoteRefs && current ? await commitLines(git, '-', current, others) : [])]),
    ];
  }
  const tracked = [...workspace.refs].filter(([name]) => name.startsWith('refs/remotes/')).map(([, id]) => id);
  const known = remoteRefs ? unique(remoteRefs.values()) : current ? [current] : tracked;
  const isRewrite = force || lease !== null;
  return [
    `${isRewrite ? 'FORCE ' : ''}${refLabel(destination)}: ${current ? shortId(current) : 'new'} -> ${shortId(oid)}${condition}`,
    ...indent(warning),
    ...indent(await commitLines(git, '+', oid, known)),
    ...indent(isRewrite && current ? await commitLines(git, '-', current, [oid]) : []),
  ];
}

/** The repository's transport settings that `rw init` has not accepted, for the user to check. */
function transportLines(workspace: Workspace): string[] {
  const { repository, config, stores } = workspace;
  return [
    ...exposedSettings(repository, config).map((setting) => `with the repository's setting ${showSetting(setting)}`),
    ...borrowedStores(repository, stores).map((store) => `with objects from ${store}`),
  ];
}

/** The files that a hold is about come first. */
function fileLines(files: Content['files'], holds: readonly Hold[]): string[] {
  if (files.size === 0) return [];
  const flagged = holds.flatMap((hold) => ('path' in hold && files.has(hold.path) ? hold.path : []));
  const paths = unique([...flagged, ...[...files.keys()].sort()]);
  const more = paths.length - FILES_SHOWN;
  return [
    `${count(paths.length, 'file')}:`,
    ...indent(paths.slice(0, FILES_SHOWN).map((path) => `${files.get(path)?.padEnd(7)}  ${path}`)),
    ...indent(more > 0 ? [`and ${more} more`] : []),
  ];
}

export interface PushView {
  updates: readonly Update[];
  /** Undefined before the remote has been contacted. */
  remoteRefs?: ReadonlyMap<string, string>;
  /** From then on: a git that has the remote's commits too. */
  git?: Git;
}

export async function reviewPush(
  workspace: Workspace,
  entry: PushEntry,
  { updates, remoteRefs, git, files, holds }: PushView & { files: Content['files']; holds: readonly Hold[] },
): Promise<string[]> {
  const plainTags = updates.filter((update) => isTag(update.destination) && isOrdinary(update));
  const onlyNamed = new Set(plainTags.length > TAGS_IN_DETAIL ? plainTags : []);
  const details: string[] = [];
  for (const update of updates)
    if (!onlyNamed.has(update)) details.push(...(await updateLines(workspace, update, { remoteRefs, git })));
  const names = [...onlyNamed].map(({ destination }) => shortRef(destination));
  return [
    `push to ${entry.url}${entry.atomic ? ', all or nothing' : ''}`,
    ...indent([...details, ...(names.length > 0 ? [`${count(names.length, 'tag')}: ${names.join(', ')}`] : [])]),
    ...indent(fileLines(files, holds)),
    ...(remoteRefs
      ? []
      : ['(the remote has not been asked yet: the commits and files are listed by the tracking refs)']),
    ...entry.pushOptions.map((option) => `with the push option ${option}`),
    ...(holds.some(doubtOf) ? transportLines(workspace) : []),
  ];
}

/** With a force goes what it erases, as far as the tracking ref knows. */
async function briefUpdate({ view }: Workspace, update: Update): Promise<string> {
  const { destination, oid, lease, base } = update;
  const name = `${isTag(destination) ? 'tag ' : ''}${quoted(shortRef(destination), Infinity)}`;
  const old = lease || base;
  if (oid === null) return `DELETE ${name}${old ? ` (${shortId(old)})` : ''}`;
  if (!isForced(update)) return `push ${name} (${shortId(oid)})`;
  const authors = async (...range: string[]): Promise<string[]> =>
    linesOf((await view(['rev-list', '--no-commit-header', '--format=%ae', ...range])).stdout);
  const [[own], erased] = [await authors('-1', oid), old ? await authors(old, `^${oid}`) : []];
  const byOthers = erased.filter((author) => author !== own).length;
  const loss = erased.length > 0 ? `, erases ${count(erased.length, 'commit')}` : '';
  return `FORCE-push ${name} (${shortId(oid)}${loss}${byOthers > 0 ? `, ${byOthers} BY OTHERS` : ''})`;
}

/** The refs and the URL are whole. A repository's own transport settings take a terminal, unless `rw init` has shown them. */
export async function briefPush(workspace: Workspace, { updates, url }: PushEntry): Promise<string | undefined> {
  if (!workspace.trust && transportLines(workspace).length > 0) return undefined;
  const followed = updates.filter((update) => update.followed);
  const named = followed.length > 2 ? updates.filter((update) => !update.followed) : updates;
  if (named.length > REFS_IN_A_BRIEF) return undefined;
  const parts = await Promise.all(named.map((update) => briefUpdate(workspace, update)));
  if (named !== updates) parts.push(`up to ${followed.length} tags`);
  return `${parts.join(', ')} to ${quoted(briefUrl(url), Infinity)}`;
}

export function hookLines(hooks: readonly HookText[]): string[] {
  return hooks.flatMap(({ name, text }) => [
    `first runs, outside any sandbox, ${abbreviateHome(name)}:`,
    ...indent(linesOf(text).map((line) => `| ${line.replaceAll('\t', '  ')}`)),
  ]);
}

/** The patch of each commit that a push brings; for a rewrite, what it would change on the remote. */
export async function diffPush({ view, refs }: Workspace, { updates, remoteRefs }: PushView): Promise<string[]> {
  const plain = ['--no-ext-diff', '--no-textconv', '--no-color', '--stat', '--patch'];
  const known = remoteRefs
    ? unique(remoteRefs.values())
    : [...refs].flatMap(([name, oid]) => (name.startsWith('refs/remotes/') ? oid : []));
  const lines: string[] = [];
  for (const update of updates.slice(0, TAGS_IN_DETAIL)) {
    const { destination, oid, base } = update;
    if (oid === null) continue;
    const current = remoteRefs ? remoteRefs.get(destination) : base;
    const input = `${[oid, ...known.map((other) => `^${other}`)].join('\n')}\n`;
    const difference = current && isForced(update) ? await view(['diff', ...plain, current, oid]) : undefined;
    const { stdout } = difference?.ok
      ? difference
      : await view(['log', ...plain, '--no-show-signature', '-n100', '--ignore-missing', '--stdin'], { input });
    lines.push(`${refLabel(destination)}:`, ...(stdout ? linesOf(stdout).slice(0, DIFF_LINES) : ['no file changes']));
  }
  const shown = lines.slice(0, DIFF_LINES).map((line) => line.replaceAll('\t', '  '));
  return lines.length > DIFF_LINES ? [...shown, `(cut after ${DIFF_LINES} lines)`] : shown;
}
