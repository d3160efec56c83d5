import * as v from 'valibot';
import type { PushEntry, Update } from '../entry.js';

const Force = v.object({ force: v.boolean(), lease: v.nullable(v.string()) });
export type Force = v.InferOutput<typeof Force>;

/** What a push took over, for one ref, from those that it replaced. */
const Inheritance = v.object({
  since: v.string(),
  forced: v.nullable(Force),
  setUpstream: v.boolean(),
  /** The last few commits that it replaced. A replay that was cut off may have delivered one after all. */
  commits: v.array(v.string()),
});
export type Inheritance = v.InferOutput<typeof Inheritance>;

const PushMemory = v.object({
  /** By `inheritanceKey`. */
  inherited: v.record(v.string(), Inheritance),
  /** By an entry's digest: the destinations that were replaced, where the rest of the entry stays. */
  trimmed: v.record(v.string(), v.array(v.string())),
  /** By `refKey`: what the remote held when it last rejected a push. */
  rejectedAt: v.record(v.string(), v.string()),
});
export type PushMemory = v.InferOutput<typeof PushMemory>;

export const refKey = ({ url }: PushEntry, { destination }: Update): string => `${url} ${destination}`;

/** It stays the same when the push is asked for again, and differs for a later push of the same commit. */
export const inheritanceKey = ({ id }: PushEntry, { destination }: Update): string => `${id} ${destination}`;

/** What was stored, less all that is about entries which have left the queue. */
export function recall(stored: unknown, entries: readonly PushEntry[]): PushMemory {
  const memory = v.is(PushMemory, stored) ? stored : { inherited: {}, trimmed: {}, rejectedAt: {} };
  const keys = new Set(
    entries.flatMap((entry) => [
      entry.digest,
      ...entry.updates.flatMap((update) => [refKey(entry, update), inheritanceKey(entry, update)]),
    ]),
  );
  const current = <T>(table: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(table).filter(([key]) => keys.has(key)));
  return {
    inherited: current(memory.inherited),
    trimmed: current(memory.trimmed),
    rejectedAt: current(memory.rejectedAt),
  };
}

export function forget(memory: PushMemory, entry: PushEntry): void {
  for (const update of entry.updates) {
    delete memory.inherited[inheritanceKey(entry, update)];
    delete memory.rejectedAt[refKey(entry, update)];
  }
}
