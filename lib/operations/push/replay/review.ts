import { join } from 'node:path';
import { unique } from '../../../base/lists.js';
import { abbreviateHome } from '../../../base/paths.js';
import { count, indent, linesOf } from '../../../base/text.js';
import { isTag, refLabel, shortId, shortRef } from '../../../git/refs.js';
import { exposedSettings, showSetting } from '../../../trust/transport-settings.js';
import type { Workspace } from '../../../trust/workspace.js';
import { isOrdinary, type PushEntry, type Update } from '../entry.js';
import type { HookText } from './pre-push.js';

const COMMITS_SHOWN = 10;
const TAGS_IN_DETAIL = 5;
const DIFF_LINES = 2000;

/** The commits in `tip` that none of `known` has. Ids that are not in the repository count for nothing. */
async function commitLines(
  { view }: Workspace,
  sign: string,
  tip: string,
  known: readonly string[],
): Promise<string[]> {
  const input = `${[tip, ...known.map((oid) => `^${oid}`)].join('\n')}\n`;
  const log = [
    'rev-list',
    '--ignore-missing',
    '--stdin',
    '--max-count=1000',
    '--no-commit-header',
    '--format=%h %s (%an)',
  ];
  const commits = linesOf((await view(log, { input })).stdout);
  const more = commits.length - COMMITS_SHOWN;
  const rest = more > 0 ? [`${sign} and ${commits.length === 1000 ? 'over ' : ''}${count(more, 'more commit')}`] : [];
  return [...commits.slice(0, COMMITS_SHOWN).map((commit) => `${sign} ${commit.slice(0, 160)}`), ...rest];
}

export async function updateLines(
  workspace: Workspace,
  update: Update,
  remoteRefs: ReadonlyMap<string, string> | undefined,
): Promise<string[]> {
  const { destination, oid, lease, force } = update;
  const current = remoteRefs ? remoteRefs.get(destination) : (update.base ?? undefined);
  const condition = lease === null ? '' : `, if the remote still has ${lease ? shortId(lease) : 'no such ref'}`;
  if (oid === null) return [`DELETE ${refLabel(destination)}${current ? ` (${shortId(current)})` : ''}${condition}`];
  const tracked = [...workspace.refs].filter(([name]) => name.startsWith('refs/remotes/')).map(([, id]) => id);
  const known = remoteRefs ? unique(remoteRefs.values()) : current ? [current] : tracked;
  const isStale = remoteRefs !== undefined && lease !== null && current !== undefined && current !== lease;
  const isRewrite = force || lease !== null;
  return [
    `${isRewrite ? 'FORCE ' : ''}${refLabel(destination)}: ${current ? shortId(current) : 'new'} -> ${shortId(oid)}${condition}`,
    ...indent(isStale ? ['WARNING: someone has pushed to it since, so the remote will reject this'] : []),
    ...indent(await commitLines(workspace, '+', oid, known)),
    ...indent(isRewrite && current ? await commitLines(workspace, '-', current, [oid]) : []),
  ];
}

/** What the user is asked to believe about the repository, where they have not accepted it at `rw init`. */
function transportLines(workspace: Workspace): string[] {
  const { repository, config, stores } = workspace;
  const foreign = stores.filter((store) => store !== join(repository.commonDir, 'objects'));
  return [
    ...exposedSettings(repository, config).map((setting) => `with the repository's setting ${showSetting(setting)}`),
    ...foreign.map((store) => `with objects from ${store}`),
  ];
}

export interface PushView {
  updates: readonly Update[];
  /** Undefined before the remote has been contacted. */
  remoteRefs?: ReadonlyMap<string, string>;
}

export async function reviewPush(
  workspace: Workspace,
  entry: PushEntry,
  { updates, remoteRefs, hooks, isDoubted }: PushView & { hooks: HookText[]; isDoubted: boolean },
): Promise<string[]> {
  const plainTags = updates.filter((update) => isTag(update.destination) && isOrdinary(update));
  const onlyNamed = new Set(plainTags.length > TAGS_IN_DETAIL ? plainTags : []);
  const details: string[] = [];
  for (const update of updates)
    if (!onlyNamed.has(update)) details.push(...(await updateLines(workspace, update, remoteRefs)));
  const names = [...onlyNamed].map(({ destination }) => shortRef(destination));
  return [
    `push to ${entry.url}${entry.atomic ? ', all or nothing' : ''}`,
    ...indent([...details, ...(names.length > 0 ? [`${count(names.length, 'tag')}: ${names.join(', ')}`] : [])]),
    ...(remoteRefs ? [] : ['(the remote has not been asked yet: the commits are listed by the tracking refs)']),
    ...entry.pushOptions.map((option) => `with the push option ${option}`),
    ...(isDoubted ? transportLines(workspace) : []),
    ...hooks.flatMap(({ name, text }) => [
      `first runs, outside any sandbox, ${abbreviateHome(name)}:`,
      ...indent(linesOf(text).map((line) => `| ${line.replaceAll('\t', '  ')}`)),
    ]),
  ];
}

/** What each branch would change on the remote. For a new one, the patches of the commits that it brings. */
export async function diffPush({ view, refs }: Workspace, { updates, remoteRefs }: PushView): Promise<string[]> {
  const plain = ['--no-ext-diff', '--no-textconv', '--no-color', '--stat', '--patch'];
  const known = remoteRefs
    ? unique(remoteRefs.values())
    : [...refs].flatMap(([name, oid]) => (name.startsWith('refs/remotes/') ? oid : []));
  const lines: string[] = [];
  for (const { destination, oid, base } of updates.slice(0, TAGS_IN_DETAIL)) {
    if (oid === null) continue;
    const current = remoteRefs ? remoteRefs.get(destination) : base;
    const input = `${[oid, ...known.map((other) => `^${other}`)].join('\n')}\n`;
    const difference = current ? await view(['diff', ...plain, current, oid]) : undefined;
    const { stdout } = difference?.ok
      ? difference
      : await view(['log', ...plain, '--no-show-signature', '-n100', '--ignore-missing', '--stdin'], { input });
    lines.push(`${refLabel(destination)}:`, ...(stdout ? linesOf(stdout).slice(0, DIFF_LINES) : ['no file changes']));
  }
  const shown = lines.slice(0, DIFF_LINES).map((line) => line.replaceAll('\t', '  '));
  return lines.length > DIFF_LINES ? [...shown, `(cut after ${DIFF_LINES} lines)`] : shown;
}
