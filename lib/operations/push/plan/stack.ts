import { isBranch } from '../../../git/refs.js';
import { isForced, type PushEntry } from '../entry.js';
import type { Ancestry } from './types.js';

const tipsOf = ({ updates }: PushEntry): string[] =>
  updates.flatMap(({ destination, oid }) => (isBranch(destination) && oid) || []);

/**
 * The rewritten branches that were restacked together with this entry's: each is built on the new commits of another. They come in
 * the order of `others`.
 */
export async function findStack(
  entry: PushEntry,
  others: readonly PushEntry[],
  ancestry: Ancestry,
): Promise<PushEntry[]> {
  const isRewrite = ({ url, updates }: PushEntry): boolean => url === entry.url && updates.some(isForced);
  const rewrites = isRewrite(entry) ? [entry, ...others.filter(isRewrite)] : [];
  if (rewrites.length < 2) return [];
  const tips = rewrites.flatMap(tipsOf);
  const below = new Map<PushEntry, Set<string>>();
  for (const rewrite of rewrites) {
    const own = new Set<string>();
    for (const { oid, base } of rewrite.updates.filter(({ destination }) => isBranch(destination))) {
      const outside = oid ? await ancestry.notIn(oid, tips) : new Set(tips);
      const inside = tips.filter((tip) => tip !== oid && !outside.has(tip));
      // A commit that the branch had before is one that it merely started from.
      for (const tip of base ? await ancestry.notIn(base, inside) : inside) own.add(tip);
    }
    below.set(rewrite, own);
  }
  const isBuiltOn = (upper: PushEntry, lower: PushEntry): boolean =>
    tipsOf(lower).some((tip) => below.get(upper)?.has(tip));
  const stack = new Set([entry]);
  // A Set's loop also visits what is added during it.
  for (const member of stack)
    for (const other of rewrites) if (isBuiltOn(member, other) || isBuiltOn(other, member)) stack.add(other);
  return others.filter((other) => stack.has(other));
}
