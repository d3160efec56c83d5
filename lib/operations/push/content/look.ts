// The look at what a push would bring: each commit that the remote lacks, and not the net diff.

import { swallow } from '../../../base/debug.js';
import { unique } from '../../../base/lists.js';
import type { FileChange } from '../../../git/changes.js';
import type { Git } from '../../../git/command.js';
import { commitsBeyond, historyWithin, inspectObjects } from '../../../git/history.js';
import type { Hold } from '../../../reasons/holds.js';
import { POLICY_FILE, type TeamPolicy } from '../../../trust/team-policy.js';
import { isCiFile, isKeyFile } from './paths.js';
import type { Scan } from './scan.js';

export const COMMITS_LIMIT = 10_000;

/** What the remote is taken to have. */
export interface Baseline {
  /** A git that has these commits, as far as any has. */
  git: Git;
  tips: readonly string[];
  policy: Promise<TeamPolicy>;
}

export interface Content {
  holds: Hold[];
  /** Every path that any of its commits touches. One that a commit adds stays `added`, as the remote gets its content. */
  files: Map<string, FileChange['how']>;
  commits: Set<string>;
}

function holdsByName(commit: string, { path, how }: FileChange, policy: TeamPolicy): Hold[] {
  const holds: Hold[] = how === 'added' && isKeyFile(path) ? [{ code: 'key-file', commit, path }] : [];
  if (isCiFile(path)) holds.push({ code: 'ci-change', path });
  else if (path.toLowerCase() === POLICY_FILE) holds.push({ code: 'policy-change', path });
  else if (policy.holdsPath(path)) holds.push({ code: 'team-path', path });
  return holds;
}

const heldFor = (hold: Hold): Content => ({ holds: [hold], files: new Map(), commits: new Set() });

async function look(scan: Scan, pushes: readonly string[][], baseline: Baseline): Promise<Content[]> {
  const { git, tips } = baseline;
  const oids = unique(pushes.flat());
  const [objects, parents] = await Promise.all([
    inspectObjects(git, oids),
    commitsBeyond(git, oids, tips, COMMITS_LIMIT + 1),
  ]);
  if (parents.size > COMMITS_LIMIT) {
    if (pushes.length > 1) return oneByOne(scan, pushes, baseline);
    return [heldFor({ code: 'large-push', limit: COMMITS_LIMIT, of: 'commits' })];
  }
  const commitOf = (oid: string): string | undefined => objects.get(oid)?.commit;
  const isTag = (oid: string): boolean => ![undefined, oid].includes(commitOf(oid));
  await Promise.all([scan.measure([...parents.keys()]), scan.readTags(oids.filter(isTag))]);
  const looks = pushes.map((own) => {
    const commits = historyWithin(
      parents,
      own.flatMap((oid) => commitOf(oid) ?? []),
    );
    return { own, commits, excess: scan.excessOf([...commits]) };
  });
  await scan.read(unique(looks.flatMap(({ commits, excess }) => (excess ? [] : [...commits]))));
  const policy = await baseline.policy;

  return looks.map(({ own, commits, excess }) => {
    // An object that is not a commit is either a tag or unreadable.
    const holds = [...own.filter((oid) => commitOf(oid) !== oid), ...(excess ? [] : commits)].flatMap((oid) =>
      scan.holdsOf(oid),
    );
    const files: Content['files'] = new Map();
    for (const commit of commits) {
      for (const change of scan.changesIn(commit)) {
        holds.push(...holdsByName(commit, change, policy));
        if (change.how === 'added' || !files.has(change.path)) files.set(change.path, change.how);
      }
    }
    return { holds: excess ? [excess, ...holds] : holds, files, commits };
  });
}

async function oneByOne(scan: Scan, pushes: readonly string[][], baseline: Baseline): Promise<Content[]> {
  const contents: Content[] = [];
  for (const push of pushes) contents.push(...(await lookAtContent(scan, [push], baseline)));
  return contents;
}

/** Each push is the list of its object ids. One whose objects git cannot read is held. */
export async function lookAtContent(scan: Scan, pushes: readonly string[][], baseline: Baseline): Promise<Content[]> {
  const contents = await look(scan, pushes, baseline).catch(swallow);
  if (contents) return contents;
  return pushes.length > 1
    ? oneByOne(scan, pushes, baseline)
    : [heldFor({ code: 'unreadable', oid: pushes[0]?.[0] ?? '' })];
}
