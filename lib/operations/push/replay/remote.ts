import { unique } from '../../../base/lists.js';
import { linesOf } from '../../../base/text.js';
import type { Approval } from '../../../gate/approval.js';
import { setRefs } from '../../../git/bare.js';
import { listRefs, mustSucceed, parseRefs, type Git } from '../../../git/command.js';
import { inspectObjects, notContained } from '../../../git/history.js';
import { parsePushRows, whyRejected } from '../../../git/porcelain.js';
import { isBranch } from '../../../git/refs.js';
import type { Target } from '../../../git/target.js';
import type { Failure } from '../../../reasons/failures.js';
import type { Workspace } from '../../../workspace/open.js';
import type { Terminal } from '../../types.js';
import type { PushEntry, Update } from '../entry.js';
import type { Rejection } from '../plan/memory.js';
import { findLacking } from '../plan/step.js';
import type { RemoteFacts } from '../plan/types.js';
import { REMOTE, Transport } from './transport.js';

const FETCH = ['-c', 'maintenance.auto=false', '-c', 'gc.auto=0', 'fetch', '--progress', '--no-write-fetch-head'];

/** How a remote took a push. */
export interface RemoteAnswer {
  /** Git's reason for a rejection, or null. */
  reason: Failure | null;
  rejections: Rejection[];
  /** The remote's own lines, such as a link for a pull request. */
  said: string[];
}

/** What one URL holds, and the pushes to it. Its methods throw a TransportError. */
export class Remote implements RemoteFacts {
  refs = new Map<string, string>();
  /** The branch that its HEAD names, then any other name for that. Empty if it does not say. */
  defaultBranches: string[] = [];
  private readonly transport: Transport;

  constructor(
    private readonly workspace: Workspace,
    readonly target: Target,
    terminal: Terminal | undefined,
    approval?: () => Approval | undefined,
  ) {
    this.transport = new Transport(workspace, target, terminal, approval);
  }

  async refresh(): Promise<this> {
    const result = await this.transport.ask(['ls-remote', '--symref', REMOTE]);
    if (!result.ok) throw this.transport.errorFor(result);
    const listed = [...parseRefs(result.stdout.replace(/^ref: .*/gm, ''))];
    this.refs = new Map(listed.filter(([name]) => name.startsWith('refs/') && !name.endsWith('^{}')));
    const symbolic = [...result.stdout.matchAll(/^ref: (\S+)\t(\S+)$/gm)].map(([, target = '', name = '']) => ({
      target,
      name,
    }));
    const head = symbolic.find(({ name }) => name === 'HEAD')?.target;
    const aliases = symbolic.flatMap(({ target, name }) => (target === head && isBranch(name) ? name : []));
    this.defaultBranches = head ? [head, ...aliases] : [];
    return this;
  }

  /** It has the workspace's objects, and those that `borrow` has brought. */
  get git(): Git {
    return this.transport.git;
  }

  /** Fetches what the workspace lacks of these branches, for this replay alone. */
  async borrow(branches: readonly string[]): Promise<void> {
    const tips = new Map(branches.flatMap((name) => (this.refs.has(name) ? [[name, this.refs.get(name) ?? '']] : [])));
    const present = await inspectObjects(this.git, tips.values());
    const input = [...tips].flatMap(([name, oid]) => (present.has(oid) ? [] : `${name}\n`)).join('');
    const result = input ? await this.transport.transfer([...FETCH, '--no-tags', '--stdin', REMOTE], input) : undefined;
    if (result && !result.ok) throw this.transport.errorFor(result);
  }

  /** A dry run of a deletion, which asks the half of the remote that takes pushes. That may see more than a listing does. */
  async findUnlisted(name: string): Promise<string | undefined> {
    const result = await this.transport.ask(['push', '--dry-run', '--porcelain', REMOTE, `:${name}`]);
    const error = result.ok || result.exitCode === 1 ? undefined : this.transport.errorFor(result);
    if (error) throw error;
    return parsePushRows(result.stdout).find(({ rejected }) => !rejected)?.destination;
  }

  /** Unlike a listing, a dry run of a push takes no web page for an answer. */
  async requireGitServer(): Promise<void> {
    const result = await this.transport.ask(['push', '--dry-run', REMOTE, ':refs/heads/rw/none']);
    const error = result.ok ? undefined : this.transport.errorFor(result);
    if (error?.kind === 'unreachable') throw error;
  }

  notIn(tip: string, commits: readonly string[]): Promise<Set<string>> {
    return notContained(this.transport.git, commits, [tip]);
  }

  async hasMovedPast(update: Update, current: string): Promise<boolean> {
    return (await this.isUnder(update, current)) && !(await this.wasTakenBack(update, current));
  }

  async wouldEraseWorkAfter({ destination, oid, base }: Update, time: string): Promise<boolean> {
    const current = this.refs.get(destination);
    if (!isBranch(destination) || current === undefined || current === base) return false;
    await this.borrow([destination]);
    const kept = [oid, base].flatMap((one) => (one ? `^${one}` : []));
    const erased = await mustSucceed(this.git(['rev-list', '--ignore-missing', '--timestamp', current, ...kept, '--']));
    return linesOf(erased).some((line) => Number.parseInt(line) * 1000 > Date.parse(time));
  }

  /** --follow-tags takes only a tag whose commit the remote has or gets. Until now the tracking refs stood in for the remote. */
  async strayTags(updates: readonly Update[]): Promise<Update[]> {
    const { view } = this.workspace;
    const open = updates.filter(({ followed, destination }) => followed && !this.refs.has(destination));
    if (open.length === 0) return [];
    const objects = await inspectObjects(view, [...updates.flatMap(({ oid }) => oid ?? []), ...this.refs.values()]);
    const commitOf = (oid: string | null): string[] => [objects.get(oid ?? '')?.commit ?? []].flat();
    const tips = [...updates.filter(({ followed }) => !followed).map(({ oid }) => oid), ...this.refs.values()];
    const stray = await notContained(
      view,
      open.flatMap(({ oid }) => commitOf(oid)),
      tips.flatMap(commitOf),
    );
    return open.filter(({ oid }) => commitOf(oid).some((commit) => stray.has(commit)));
  }

  /** Whether the branch once held a commit that the remote has on top of this one. Tracking refs need not show that. */
  private async wasTakenBack({ source, oid }: Update, current: string): Promise<boolean> {
    if (source === null || oid === null) return false;
    const newestFirst = linesOf((await this.workspace.view(['rev-list', '--walk-reflogs', source, '--'])).stdout);
    const earlier = new Set(newestFirst.includes(oid) ? newestFirst.slice(newestFirst.indexOf(oid) + 1) : []);
    const onTop = await this.transport.git(['rev-list', '--ancestry-path', `${oid}..${current}`]);
    return linesOf(onTop.stdout).some((commit) => earlier.has(commit));
  }

  private async isUnder({ oid, destination }: Update, current: string): Promise<boolean> {
    const isAncestor = async (): Promise<number | null> =>
      (await this.transport.git(['merge-base', '--is-ancestor', oid ?? '', current])).exitCode;
    const answer = await isAncestor();
    if (answer === 0 || answer === 1) return answer === 0;
    // Someone else has pushed. Only their commits can tell whether ours is underneath.
    await this.transport.transfer([...FETCH, '--no-tags', REMOTE, destination]);
    return (await isAncestor()) === 0;
  }

  /** Fetches these refs, and the tags on them, into a new bare repository. That gets only what the workspace lacks. */
  async fetch(names: readonly string[]): Promise<{ folder: string; refs: Map<string, string> }> {
    const transport = this.transport.anew();
    const input = names.map((name) => `+${name}:${name}\n`).join('');
    // A partial clone's filter is left out, as a sandbox cannot fetch a missing file later.
    const result = input ? await transport.transfer([...FETCH, '--no-filter', '--stdin', REMOTE], input) : undefined;
    if (result && !result.ok) throw transport.errorFor(result);
    if (this.refs.size === 0) await this.requireGitServer();
    return { folder: transport.folder, refs: await listRefs(transport.git) };
  }

  async push(entry: PushEntry, updates: readonly Update[]): Promise<RemoteAnswer> {
    if (updates.length === 0) return { reason: null, rejections: [], said: [] };
    const { summaries, said } = await this.pushOnce(entry, updates);
    if (summaries.size === 0) {
      for (const { destination, oid } of updates) {
        if (oid === null) this.refs.delete(destination);
        else this.refs.set(destination, oid);
      }
      return { reason: null, rejections: [], said };
    }
    // A replay that was killed may have left its git running, and that one may have got there first.
    const lacking = await findLacking(updates, await this.refresh());
    const rejections = lacking
      .filter(({ oid, destination }) => oid !== null || summaries.has(destination))
      .map((update) => {
        const summary = summaries.get(update.destination) ?? '';
        return {
          update,
          tip: this.refs.get(update.destination),
          refusal: whyRejected(summary) === 'rule' ? summary : undefined,
        };
      });
    const refs = [...summaries].map(([ref, words]) => ({ ref, why: whyRejected(words), words }));
    const reason: Failure = { code: 'rejected', refs, said: said.slice(0, 3) };
    return { reason: rejections.length > 0 ? reason : null, rejections, said: rejections.length > 0 ? said : [] };
  }

  /**
   * Pushes refs of rw's own by glob: no name can be mistaken for another, and thousands fit on one command line.
   * `summaries` has git's words for each ref that was rejected.
   */
  private async pushOnce(
    { atomic, pushOptions }: PushEntry,
    updates: readonly Update[],
  ): Promise<{ summaries: Map<string, string>; said: string[] }> {
    const staged = updates.flatMap(({ destination, oid, force }) =>
      oid === null ? [] : [[destination.replace('refs/', force ? 'refs/forced/' : 'refs/plain/'), oid] as const],
    );
    setRefs(this.transport.folder, staged);
    const options = [
      ...(atomic ? ['--atomic'] : []),
      ...pushOptions.map((option) => `--push-option=${option}`),
      ...updates.flatMap(({ destination, lease }) =>
        lease === null ? [] : `--force-with-lease=${destination}:${lease}`,
      ),
    ];
    const deletions = updates.flatMap(({ destination, oid }) => (oid === null ? `:${destination}` : []));
    const refspecs = ['refs/plain/*:refs/*', '+refs/forced/*:refs/*', ...deletions];
    const result = await this.transport.transfer([
      'push',
      '--porcelain',
      '--progress',
      ...options,
      REMOTE,
      ...refspecs,
    ]);
    const rejected = parsePushRows(result.stdout).filter(
      (row) => row.rejected && !row.summary.includes('[remote failure]'),
    );
    if (!result.ok && rejected.length === 0) throw this.transport.errorFor(result);
    const said = linesOf(result.stderr)
      .filter((line) => /^remote: +\S/.test(line))
      .map((line) => line.trim().replace(/^remote: +/, 'remote: '));
    return { summaries: new Map(rejected.map((row) => [row.destination, row.summary])), said: unique(said) };
  }
}
