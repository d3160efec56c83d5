import { unique } from '../../../base/lists.js';
import { linesOf, shortList } from '../../../base/text.js';
import { setRefs } from '../../../git/bare.js';
import { parseRefs, type Git } from '../../../git/command.js';
import { contains } from '../../../git/history.js';
import { parsePushRows } from '../../../git/porcelain.js';
import { isBranch, shortRef } from '../../../git/refs.js';
import { isForced, type PushEntry, type Update } from '../entry.js';
import { REMOTE, type Transport } from './transport.js';

const LIST_TIMEOUT_MS = 30_000;
const TRANSFER_TIMEOUT_MS = 30 * 60_000;

/** What one URL holds, and the pushes to it. Its methods throw a TransportError. */
export class Remote {
  refs = new Map<string, string>();

  /** `view` sees the workspace's refs. */
  constructor(
    private readonly transport: Transport,
    private readonly view: Git,
  ) {}

  async refresh(): Promise<this> {
    const result = await this.transport.contact(['ls-remote', '--refs', REMOTE], LIST_TIMEOUT_MS);
    if (!result.ok) throw this.transport.errorFor(result);
    this.refs = parseRefs(result.stdout);
    return this;
  }

  /** A dry run of a push, which unlike a listing takes no web page for an answer. */
  async requireGitServer(): Promise<void> {
    const result = await this.transport.contact(['push', '--dry-run', REMOTE, ':refs/heads/rw/none'], LIST_TIMEOUT_MS);
    const error = result.ok ? undefined : this.transport.errorFor(result);
    if (error?.kind === 'unreachable') throw error;
  }

  holds({ destination, oid }: Update): boolean {
    return (this.refs.get(destination) ?? null) === oid;
  }

  /** Leaves out what the remote already has, or has moved past. */
  async lacking(updates: readonly Update[]): Promise<Update[]> {
    const lacking: Update[] = [];
    for (const update of updates) if (!(await this.has(update))) lacking.push(update);
    return lacking;
  }

  private async has(update: Update): Promise<boolean> {
    const { destination, oid, base, followed } = update;
    const current = this.refs.get(destination) ?? null;
    if (current === oid || (followed && current !== null)) return true;
    if (current === null || oid === null || isForced(update) || !isBranch(destination)) return false;
    // The tracking ref was already past this commit when it was queued, so git would have rejected it then.
    if (base !== null && base !== oid && (await contains(this.transport.git, base, oid))) return false;
    return (await this.isUnder(oid, current, destination)) && !(await this.wasTakenBack(update, current));
  }

  /** Whether the branch once held a commit that the remote has on top of this one. Tracking refs need not show that. */
  private async wasTakenBack({ source, oid }: Update, current: string): Promise<boolean> {
    if (source === null || oid === null) return false;
    const newestFirst = linesOf((await this.view(['rev-list', '--walk-reflogs', source, '--'])).stdout);
    const earlier = new Set(newestFirst.includes(oid) ? newestFirst.slice(newestFirst.indexOf(oid) + 1) : []);
    const onTop = await this.transport.git(['rev-list', '--ancestry-path', `${oid}..${current}`]);
    return linesOf(onTop.stdout).some((commit) => earlier.has(commit));
  }

  private async isUnder(oid: string, current: string, destination: string): Promise<boolean> {
    const isAncestor = async (): Promise<number | null> =>
      (await this.transport.git(['merge-base', '--is-ancestor', oid, current])).exitCode;
    const answer = await isAncestor();
    if (answer === 0 || answer === 1) return answer === 0;
    // Someone else has pushed. Only their commits can tell whether ours is underneath.
    const fetch = ['-c', 'maintenance.auto=false', 'fetch', '--quiet', '--no-tags', REMOTE, destination];
    await this.transport.contact(fetch, TRANSFER_TIMEOUT_MS);
    return (await isAncestor()) === 0;
  }

  /** Resolves to git's reason for a rejection, or to null. */
  async push(entry: PushEntry, updates: readonly Update[]): Promise<string | null> {
    const rejection = updates.length > 0 ? await this.pushOnce(entry, updates) : null;
    // A replay that was killed may have left its git running, and that one may have got there first.
    return rejection !== null && (await (await this.refresh()).lacking(updates)).length > 0 ? rejection : null;
  }

  /** Pushes refs of rw's own by glob: no name can be mistaken for another, and thousands fit on one command line. */
  private async pushOnce({ atomic, pushOptions }: PushEntry, updates: readonly Update[]): Promise<string | null> {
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
    const result = await this.transport.contact(
      ['push', '--porcelain', ...options, REMOTE, ...refspecs],
      TRANSFER_TIMEOUT_MS,
    );
    const rejected = parsePushRows(result.stdout).filter(
      (row) => row.rejected && !row.summary.includes('[remote failure]'),
    );
    if (!result.ok && rejected.length === 0) throw this.transport.errorFor(result);
    if (rejected.length > 0) {
      const said = linesOf(result.stderr)
        .filter((line) => /^remote: +\S/.test(line))
        .map((line) => line.trim());
      const rows = rejected.map((row) => `${shortRef(row.destination)} ${row.summary}`);
      return [shortList(rows, 3), ...unique(said).slice(0, 3)].join('; ').slice(0, 600);
    }
    for (const { destination, oid } of updates) {
      if (oid === null) this.refs.delete(destination);
      else this.refs.set(destination, oid);
    }
    return null;
  }
}
