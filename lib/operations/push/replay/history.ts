import { join } from 'node:path';
import { readSmallText } from '../../../base/files.js';
import { inspectObjects, notContained } from '../../../git/history.js';
import { isBranch, isTag, OBJECT_ID, refLabel, shortId, shortRef } from '../../../git/refs.js';
import { allWorktrees } from '../../../git/repository.js';
import { holdFor, type Hold } from '../../../trust/holds.js';
import { usesReftable, type Workspace } from '../../../trust/workspace.js';
import type { Update } from '../entry.js';

export interface History {
  /** For each update whose commit the user has since taken back. */
  holds: Map<Update, Hold>;
  commitOf(oid: string): string | undefined;
}

/** Stands for "any branch, tag or checked-out commit", where the push named no ref. */
const ANYWHERE = '';

const moved = (name: string): Hold => holdFor(`${name} was amended, reset or moved since it was queued`);

async function everyTip({ repository, refs, config, view }: Workspace): Promise<string[]> {
  const heads = usesReftable(config)
    ? [(await view(['rev-parse', '--verify', '-q', 'HEAD'])).stdout]
    : allWorktrees(repository).map(({ gitDir }) => readSmallText(join(gitDir, 'HEAD')) ?? '');
  const named = [...refs].filter(([name]) => isBranch(name) || isTag(name)).map(([, oid]) => oid);
  return [...named, ...heads.map((head) => head.trim()).filter((head) => OBJECT_ID.test(head))];
}

/** Checks every queued update against the refs as they are now, with one git process for each ref that has moved. */
export async function checkHistory(workspace: Workspace, updates: readonly Update[]): Promise<History> {
  const { view, refs } = workspace;
  const objects = await inspectObjects(
    view,
    updates.flatMap(({ oid }) => oid ?? []),
  );
  const holds = new Map<Update, Hold>();
  const mustContain = new Map<string, { update: Update; commit: string }[]>();
  for (const update of updates) {
    const { oid, source, onBranch } = update;
    if (oid === null) continue;
    const commit = objects.get(oid)?.commit;
    const gone = [source, onBranch].find((ref) => ref !== null && !refs.has(ref));
    // A branch may grow. Anything else must be exactly where it was.
    const mayGrow = commit !== undefined && (source === null || !isTag(source));
    if (gone) holds.set(update, holdFor(`${refLabel(gone)} was deleted since it was queued`));
    else if (!objects.has(oid)) holds.set(update, holdFor(`object ${shortId(oid)} is no longer in the repository`));
    else if (!mayGrow && refs.get(source ?? '') !== oid) holds.set(update, moved(refLabel(source ?? oid)));
    else if (commit !== undefined) {
      for (const ref of [...(mayGrow ? [source ?? ANYWHERE] : []), ...(onBranch ? [onBranch] : [])]) {
        if (!mustContain.has(ref)) mustContain.set(ref, []);
        mustContain.get(ref)?.push({ update, commit });
      }
    }
  }
  for (const [ref, checks] of mustContain) {
    const tips = ref === ANYWHERE ? await everyTip(workspace) : [refs.get(ref) ?? ''];
    const lost = await notContained(
      view,
      checks.map(({ commit }) => commit),
      tips,
    );
    for (const { update, commit } of checks.filter((check) => lost.has(check.commit))) {
      holds.set(update, moved(ref === ANYWHERE ? `commit ${shortId(commit)}` : shortRef(ref)));
    }
  }
  return { holds, commitOf: (oid) => objects.get(oid)?.commit };
}
