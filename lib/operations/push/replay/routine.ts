// Whether a push is routine: by its refs, and by what its commits hold.

import { groupBy } from '../../../base/lists.js';
import { commitsBeyond, type Parents } from '../../../git/history.js';
import { isBranch, isTag } from '../../../git/refs.js';
import type { Proviso } from '../../../reasons/cures.js';
import type { Hold } from '../../../reasons/holds.js';
import type { RefGlobs } from '../../../trust/ref-globs.js';
import { remotesKeptApart } from '../../../trust/remotes.js';
import type { Workspace } from '../../../workspace/open.js';
import { lookAtContent, type Content } from '../content/look.js';
import { Scan } from '../content/scan.js';
import { isOrdinary, type PushEntry, type Update } from '../entry.js';
import type { TagReach } from '../plan/tags.js';
import { confirmedView, predictedView, type RemoteView } from './baseline.js';
import { needsRoutine, pushHolds, type RefRules } from './holds.js';
import type { Remote } from './remote.js';

export interface Assessment {
  holds: Hold[];
  files: Content['files'];
  proviso?: Proviso;
}

const oidsOf = (updates: readonly Update[]): string[] => updates.flatMap(({ oid }) => oid ?? []);

export class Routine {
  readonly scan: Scan;
  private readonly foreign = new WeakMap<RemoteView, Promise<[remote: string, commits: Parents][]>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly own: RefGlobs,
    private readonly tags: TagReach,
  ) {
    this.scan = new Scan(workspace.view);
  }

  /** Before the remote has been asked. `lastNamed` has each URL's default branch, where it has given one before. */
  async predict(
    entries: readonly PushEntry[],
    lastNamed: Record<string, string[]>,
  ): Promise<Map<PushEntry, Assessment>> {
    const assessments = new Map<PushEntry, Assessment>();
    for (const group of groupBy(entries, ({ remote, url }) => [`${remote} ${url}`]).values()) {
      const [first] = group as [PushEntry];
      const view = await predictedView(this.workspace, first, lastNamed[first.url]);
      const contents = await lookAtContent(
        this.scan,
        group.map(({ updates }) => oidsOf(updates)),
        view,
      );
      for (const [index, entry] of group.entries()) {
        const content = contents[index] as Content;
        // --tags and --follow-tags list every tag of the history. One on a commit that has gone out has mostly gone with it.
        const isOld = (update: Update): boolean =>
          (update.followed || (entry.updates.length > 1 && isTag(update.destination) && isOrdinary(update))) &&
          !content.commits.has(this.tags.commitOf(update.oid ?? '') ?? '');
        const { rules, ...assessment } = await this.assess(
          entry,
          entry.updates.filter((one) => !isOld(one)),
          content,
          view,
        );
        const open = entry.updates.filter(({ destination }) => needsRoutine(rules, destination));
        const ref = open.find(({ destination }) => !view.defaultBranches && isBranch(destination))?.destination;
        const proviso: Proviso | undefined = ref
          ? { code: 'is-default', ref }
          : pushHolds(entry, entry.updates.filter(isOld), rules).length > 0
            ? { code: 'lacks-tag' }
            : undefined;
        assessments.set(entry, { ...assessment, proviso });
      }
    }
    return assessments;
  }

  /** `lacking` is what the remote has said that it lacks. Only this verdict lets a push out. */
  async confirm(entry: PushEntry, lacking: readonly Update[], remote: Remote): Promise<Assessment> {
    const view = await confirmedView(this.workspace, remote, oidsOf(lacking));
    const [content] = await lookAtContent(this.scan, [oidsOf(lacking)], view);
    return this.assess(entry, lacking, content as Content, view);
  }

  /** By the tracking refs, which is enough against a careless merge. */
  private async foreignHolds({ commits }: Content, view: RemoteView): Promise<Hold[]> {
    const { refs, trust } = this.workspace;
    const onlyOn = async (remote: string): Promise<[string, Parents]> => {
      const tips = [...refs].flatMap(([name, oid]) => (name.startsWith(`refs/remotes/${remote}/`) ? oid : []));
      return [remote, await commitsBeyond(view.git, tips, view.tips)];
    };
    const foreign = this.foreign.get(view) ?? Promise.all(remotesKeptApart(trust).map(onlyOn));
    this.foreign.set(view, foreign);
    return (await foreign)
      .filter(([, theirs]) => [...commits].some((commit) => theirs.has(commit)))
      .map(([remote]) => ({ code: 'other-remote', remote }));
  }

  private async assess(
    entry: PushEntry,
    updates: readonly Update[],
    content: Content,
    view: RemoteView,
  ): Promise<Assessment & { rules: RefRules }> {
    const { refs: team, fault } = await view.policy;
    const rules = {
      own: this.own,
      allows: this.workspace.trust?.allows ?? [],
      team,
      defaultBranches: view.defaultBranches,
    };
    return {
      holds: [
        ...content.holds,
        ...(await this.foreignHolds(content, view)),
        ...(fault ? [fault] : []),
        ...pushHolds(entry, updates, rules),
      ],
      files: content.files,
      rules,
    };
  }
}
