import { isBranch } from '../../../git/refs.js';
import { isForced, type PushEntry } from '../entry.js';
import type { Ancestry } from './types.js';

const tipsOf = ({ updates }: PushEntry): string[] =>
  updates.flatMap(({ destination, oid }) => (isBranch(destination) && oid) || []);

/**
 * The rewritten branches that were restacked together with this entry's: each is built on another of them. They come in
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
  const below = new Map<string, Set<string>>();
  for (const tip of new Set(tips)) {
    const outside = await ancestry.notIn(tip, tips);
    below.set(tip, new Set(tips.filter((other) => other !== tip && !outside.has(other))));
  }
  const isBuiltOn = (upper: PushEntry, lower: PushEntry): boolean =>
    tipsOf(upper).some((tip) => tipsOf(lower).some((other) => below.get(tip)?.has(other)));
  const stack = new Set([entry]);
  // A Set's loop also visits what is added during it.
  for (const member of stack)
    for (const other of rewrites) if (isBuiltOn(member, other) || isBuiltOn(other, member)) stack.add(other);
  return others.filter((other) => stack.has(other));
}
