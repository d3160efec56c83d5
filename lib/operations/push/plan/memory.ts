// What a replay must know of entries that have left the queue. Each function returns a new memory.

import * as v from 'valibot';
import { upstreamTimeOf, type PushEntry, type Update } from '../entry.js';

const Force = v.object({ force: v.boolean(), lease: v.nullable(v.string()) });
export type Force = v.InferOutput<typeof Force>;

/** What a push took over, for one ref, from those that it replaced. */
const Inheritance = v.object({
  since: v.string(),
  forced: v.nullable(Force),
  setUpstream: v.boolean(),
  /** The last few commits that it replaced or came after. A replay that was cut off may have delivered one after all. */
  commits: v.array(v.string()),
  /** What each force of the series expected the remote to hold. After a fetch that is not what the first one expected. */
  leases: v.optional(v.array(v.string())),
  upstreamAskedAt: v.optional(v.string()),
  /** What a push of a discarded commit would have done beside moving the ref. */
  pushOptions: v.optional(v.array(v.string())),
  hookPending: v.optional(v.boolean()),
});
export type Inheritance = v.InferOutput<typeof Inheritance>;

const PushMemory = v.object({
  /** By `inheritanceKey`. */
  inherited: v.record(v.string(), Inheritance),
  /** By an entry's digest: the destinations that were replaced, where the rest of the entry stays. */
  trimmed: v.record(v.string(), v.array(v.string())),
  /** By `refKey`: what the remote held when it last rejected a push. */
  rejectedAt: v.record(v.string(), v.string()),
  /** By `refKey`: why a rule of the remote's own, such as a protected branch, refused the last push. */
  refused: v.optional(v.record(v.string(), v.string())),
  /** By local branch: when the -u that has last set its upstream was given. An earlier one may still be queued. */
  upstreamsSet: v.optional(v.record(v.string(), v.string())),
  /** By URL: the default branch, as the remote last named it. It only predicts the next verdict. */
  defaultBranches: v.optional(v.record(v.string(), v.array(v.string()))),
});
export type PushMemory = v.InferOutput<typeof PushMemory>;

export const NO_MEMORY: PushMemory = { inherited: {}, trimmed: {}, rejectedAt: {} };

export const refKey = ({ url }: PushEntry, { destination }: Update): string => `${url} ${destination}`;

/** It stays the same when the push is asked for again, and differs for a later push of the same commit. */
export const inheritanceKey = ({ id }: PushEntry, { destination }: Update): string => `${id} ${destination}`;

const keysOf = (entry: PushEntry): string[] =>
  entry.updates.flatMap((update) => [refKey(entry, update), inheritanceKey(entry, update)]);

function keeping(memory: PushMemory, isKept: (key: string) => boolean): PushMemory {
  const kept = <T>(table: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(table).filter(([key]) => isKept(key)));
  const { inherited, trimmed, rejectedAt, refused } = memory;
  return {
    ...memory,
    inherited: kept(inherited),
    trimmed: kept(trimmed),
    rejectedAt: kept(rejectedAt),
    ...(refused && { refused: kept(refused) }),
  };
}

/** What was stored, less all that is about entries which have left the queue. */
export function recall(stored: unknown, entries: readonly PushEntry[]): PushMemory {
  const keys = new Set(entries.flatMap((entry) => [entry.digest, ...keysOf(entry)]));
  const { upstreamsSet, ...memory } = keeping(v.is(PushMemory, stored) ? stored : NO_MEMORY, (key) => keys.has(key));
  const sources = new Set(entries.flatMap(({ updates }) => updates.map(({ source }) => source)));
  const kept = Object.entries(upstreamsSet ?? {}).filter(([source]) => sources.has(source));
  return kept.length > 0 ? { ...memory, upstreamsSet: Object.fromEntries(kept) } : memory;
}

/** A branch has one upstream, so a -u counts only if no later one has gone out before it. */
export function withCurrentUpstreams(memory: PushMemory, entry: PushEntry, updates: readonly Update[]): Update[] {
  const isOutdated = (update: Update): boolean =>
    upstreamTimeOf(entry, update) < (memory.upstreamsSet?.[update.source ?? ''] ?? '');
  return updates.map((update) =>
    update.setUpstream && isOutdated(update) ? { ...update, setUpstream: false } : update,
  );
}

export function afterUpstreams(memory: PushMemory, entry: PushEntry, updates: readonly Update[]): PushMemory {
  const set = updates.flatMap((update) =>
    update.setUpstream && update.source ? [[update.source, upstreamTimeOf(entry, update)]] : [],
  );
  return set.length > 0 ? { ...memory, upstreamsSet: { ...memory.upstreamsSet, ...Object.fromEntries(set) } } : memory;
}

export function afterDelivery(memory: PushMemory, entry: PushEntry): PushMemory {
  const keys = new Set(keysOf(entry));
  return keeping(memory, (key) => !keys.has(key));
}

export interface Rejection {
  update: Update;
  /** What the remote holds in its place. */
  tip: string | undefined;
  /** Set where a rule of the remote's own refused it, and not git for the sake of other commits. */
  refusal: string | undefined;
}

export function afterRejections(memory: PushMemory, entry: PushEntry, rejections: readonly Rejection[]): PushMemory {
  const { inherited, trimmed, rejectedAt, refused = {} } = structuredClone(memory);
  for (const { update, tip, refusal } of rejections) {
    const key = refKey(entry, update);
    if (tip) rejectedAt[key] = tip;
    if (refusal) refused[key] = refusal;
    else delete refused[key];
    // Forget the inherited force: the rejection shows that the remote was not as it assumed.
    const inheritance = inherited[inheritanceKey(entry, update)];
    if (inheritance) Object.assign(inheritance, { forced: null, leases: undefined });
  }
  return { ...memory, inherited, trimmed, rejectedAt, refused };
}
