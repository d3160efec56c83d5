import { join } from 'node:path';
import { abbreviateHome } from '../base/paths.js';
import { age, commandLine, count, linesOf, shortList, unique } from '../base/text.js';
import { findTool } from '../base/which.js';
import { isTag, shortId, shortRef } from '../git/refs.js';
import { exposedSettings, publicPushUrls, showSetting } from '../git/transport.js';
import {
  isOrdinary,
  type CommandEntry,
  type Entry,
  type PublishEntry,
  type PushEntry,
  type Update,
} from '../queue/entry.js';
import { destinationHolds, explainHold, type Hold } from '../queue/holds.js';
import { refLabel } from '../queue/summary.js';
import { pendingHookTexts } from './pre-push.js';
import type { Workspace } from './workspace.js';

const COMMITS_SHOWN = 10;
const TAGS_IN_DETAIL = 5;

const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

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

async function updateLines(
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
  const isRewrite = force || lease !== null;
  return [
    `${isRewrite ? 'FORCE ' : ''}${refLabel(destination)}: ${current ? shortId(current) : 'new'} -> ${shortId(oid)}${condition}`,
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
  remoteRefs: ReadonlyMap<string, string> | undefined;
}

async function pushLines(workspace: Workspace, entry: PushEntry, { updates, remoteRefs }: PushView): Promise<string[]> {
  const plainTags = updates.filter((update) => isTag(update.destination) && isOrdinary(update));
  const onlyNamed = new Set(plainTags.length > TAGS_IN_DETAIL ? plainTags : []);
  const details: string[] = [];
  for (const update of updates)
    if (!onlyNamed.has(update)) details.push(...(await updateLines(workspace, update, remoteRefs)));
  const names = [...onlyNamed].map(({ destination }) => shortRef(destination));
  return [
    `push to ${entry.url}${entry.atomic ? ', all or nothing' : ''}`,
    ...indent([...details, ...(names.length > 0 ? [`${count(names.length, 'tag')}: ${shortList(names, 30)}`] : [])]),
    ...(remoteRefs ? [] : ['(the remote has not been asked yet: the commits are listed by the tracking refs)']),
    ...entry.pushOptions.map((option) => `with the push option ${option}`),
    ...(destinationHolds(entry.url, workspace.standing).length > 0 ? transportLines(workspace) : []),
    ...pendingHookTexts(workspace, entry).flatMap(({ name, text }) => [
      `first runs, outside any sandbox, ${abbreviateHome(name)}:`,
      ...indent(linesOf(text).map((line) => `| ${line.replaceAll('\t', '  ')}`)),
    ]),
  ];
}

function publishLines({ name, packageVersion, registry, tag, access, integrity }: PublishEntry): string[] {
  return [
    `publish ${name}@${packageVersion} to ${registry}`,
    ...indent([
      `tag ${tag ?? 'latest'}, ${access ?? 'default'} access, no package script runs`,
      `tarball ${integrity}`,
    ]),
  ];
}

function commandLines({ env }: Workspace, { argv, cwd }: CommandEntry): string[] {
  const [name = ''] = argv;
  const program = name.includes('/')
    ? `${name}, which a sandbox may have edited`
    : (findTool(name, env.PATH) ?? 'not found');
  return [`run, outside any sandbox: ${commandLine(argv)}`, ...indent([`in ${cwd}`, `program: ${program}`])];
}

/** An entry as the user sees it before saying yes. */
export async function reviewLines(
  workspace: Workspace,
  entry: Entry,
  holds: readonly Hold[],
  view?: PushView,
): Promise<string[]> {
  const { repository, config } = workspace;
  const body =
    entry.kind === 'push'
      ? await pushLines(workspace, entry, view ?? { updates: entry.updates, remoteRefs: undefined })
      : entry.kind === 'publish'
        ? publishLines(entry)
        : commandLines(workspace, entry);
  const urls = publicPushUrls(repository, config).join(', ');
  const always = `"a" trusts this repository: its agents' ordinary pushes to ${urls} then go out unasked.`;
  return [
    `${entry.id}, queued ${age(entry.askedAt)} in ${abbreviateHome(repository.worktree)}`,
    ...indent([
      `held: ${shortList(unique(holds.map(explainHold)), 8, '; ')}`,
      ...body,
      ...(offersAlways(holds) ? [always] : []),
    ]),
  ];
}

export const offersAlways = (holds: readonly Hold[]): boolean => holds.some(({ kind }) => kind === 'untrusted');
