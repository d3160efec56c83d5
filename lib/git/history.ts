import { unique } from '../base/lists.js';
import { linesOf } from '../base/text.js';
import { mustSucceed, type Git } from './command.js';

export interface ObjectInfo {
  /** The commit itself, or the one that a tag leads to. */
  commit: string | undefined;
}

/** Looks up many objects with one process. A missing one is left out. */
export async function inspectObjects(git: Git, oids: Iterable<string>): Promise<Map<string, ObjectInfo>> {
  const wanted = unique(oids);
  if (wanted.length === 0) return new Map();
  const input = wanted.map((oid) => `${oid}^{}\n`).join('');
  const lines = linesOf(await mustSucceed(git(['cat-file', '--batch-check=%(objectname) %(objecttype)'], { input })));
  return new Map(
    wanted.flatMap((oid, index): [string, ObjectInfo][] => {
      const [peeled, type = 'missing'] = lines[index]?.split(' ') ?? [];
      return type === 'missing' ? [] : [[oid, { commit: type === 'commit' ? peeled : undefined }]];
    }),
  );
}

/** Which of `commits` no tip contains, with at most one process. If git cannot tell, all of them. */
export async function notContained(
  git: Git,
  commits: readonly string[],
  tips: readonly string[],
): Promise<Set<string>> {
  const exact = new Set(tips);
  const open = unique(commits).filter((commit) => !exact.has(commit));
  if (open.length === 0 || tips.length === 0) return new Set(open);
  const input = `${[...open, ...[...exact].map((tip) => `^${tip}`)].join('\n')}\n`;
  const { ok, stdout } = await git(['rev-list', '--stdin'], { input });
  const outside = new Set(linesOf(stdout));
  return new Set(ok ? open.filter((commit) => outside.has(commit)) : open);
}

export async function contains(git: Git, tip: string, commit: string): Promise<boolean> {
  return tip === commit || (await git(['merge-base', '--is-ancestor', commit, tip])).ok;
}

export type Parents = ReadonlyMap<string, readonly string[]>;

/** The commits of `tips` that none of `known` contains, with their parents. An id that is not in the repository counts for nothing. */
export async function commitsBeyond(
  git: Git,
  tips: readonly string[],
  known: readonly string[],
  limit = -1,
): Promise<Parents> {
  if (tips.length === 0) return new Map();
  const input = `${[...tips, ...unique(known).map((oid) => `^${oid}`)].join('\n')}\n`;
  const rows = linesOf(
    await mustSucceed(git(['rev-list', '--ignore-missing', '--parents', `--max-count=${limit}`, '--stdin'], { input })),
  );
  return new Map(rows.map((row) => row.split(' ')).map(([commit = '', ...parents]) => [commit, parents]));
}

/** The commits among `parents` that these tips lead to. */
export function historyWithin(parents: Parents, tips: readonly string[]): Set<string> {
  const found = new Set(tips.filter((tip) => parents.has(tip)));
  // A Set's loop also visits what is added during it.
  for (const commit of found)
    for (const parent of parents.get(commit) ?? []) if (parents.has(parent)) found.add(parent);
  return found;
}
