import { join } from 'node:path';
import { readSmallText } from '../../../gate/read.js';
import { inspectObjects, notContained } from '../../../git/history.js';
import { isBranch, isTag, OBJECT_ID } from '../../../git/refs.js';
import { allWorktrees } from '../../../git/repository.js';
import type { Hold } from '../../../reasons/holds.js';
import { usesReftable, type Workspace } from '../../../workspace/open.js';
import type { Update } from '../entry.js';

export interface History {
  /** Set where the user has since taken the update's commit back. */
  whyTakenBack(update: Update): Hold | undefined;
  commitOf(oid: string): string | undefined;
  /** Which of these commits the tip does not contain. For a queued branch's tip that is mostly known already. */
  notIn(tip: string, commits: readonly string[]): Promise<Set<string>>;
}

/** Stands for "any branch, tag or checked-out commit", where the push named no ref. */
const ANYWHERE = '';

const moved = (ref: string | null, commit: string): Hold =>
  ref ? { code: 'ref-moved', ref } : { code: 'commit-moved', commit };
const keyOf = ({ source, oid, onBranch }: Update): string => `${source} ${oid} ${onBranch}`;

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
    updates.flatMap(({ oid, base }) => [oid, base].filter((one) => one !== null)),
  );
  const reasons = new Map<string, Hold>();
  const mustContain = new Map<string, { update: Update; commit: string }[]>();
  for (const update of updates) {
    const { oid, source, onBranch } = update;
    if (oid === null) continue;
    const commit = objects.get(oid)?.commit;
    const gone = [source, onBranch].find((ref) => ref !== null && !refs.has(ref));
    // A branch may grow. Anything else must be exactly where it was.
    const mayGrow = commit !== undefined && (source === null || !isTag(source));
    if (gone) reasons.set(keyOf(update), { code: 'ref-deleted', ref: gone });
    else if (!objects.has(oid)) reasons.set(keyOf(update), { code: 'object-gone', oid });
    else if (!mayGrow && refs.get(source ?? '') !== oid) reasons.set(keyOf(update), moved(source, oid));
    else if (commit !== undefined) {
      for (const ref of [...(mayGrow ? [source ?? ANYWHERE] : []), ...(onBranch ? [onBranch] : [])]) {
        if (!mustContain.has(ref)) mustContain.set(ref, []);
        mustContain.get(ref)?.push({ update, commit });
      }
    }
  }
  const answers = new Map<string, { asked: Set<string>; lost: Set<string> }>();
  for (const [ref, checks] of mustContain) {
    const tip = refs.get(ref) ?? '';
    const asked = checks.flatMap(({ commit, update }) => [commit, objects.get(update.base ?? '')?.commit ?? commit]);
    const lost = await notContained(view, asked, ref === ANYWHERE ? await everyTip(workspace) : [tip]);
    answers.set(tip, { asked: new Set(asked), lost });
    for (const { update, commit } of checks.filter((check) => lost.has(check.commit))) {
      reasons.set(keyOf(update), moved(ref, commit));
    }
  }
  async function notIn(tip: string, commits: readonly string[]): Promise<Set<string>> {
    const known = tip ? answers.get(tip) : undefined;
    const isKnown = known && commits.every((commit) => known.asked.has(commit));
    return isKnown ? new Set(commits.filter((commit) => known.lost.has(commit))) : notContained(view, commits, [tip]);
  }
  return { whyTakenBack: (update) => reasons.get(keyOf(update)), commitOf: (oid) => objects.get(oid)?.commit, notIn };
}
