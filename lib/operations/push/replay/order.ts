import { groupBy, unique } from '../../../base/lists.js';
import { refLabel } from '../../../git/refs.js';
import { holdFor, type Hold } from '../../../trust/holds.js';
import type { PushEntry } from '../entry.js';
import { refKey } from './memory.js';
import { inOrderAsked, slotsOf } from './replace.js';

/** How the pushes of one ref stand to each other. */
export class RefOrder {
  private readonly previous = new Map<PushEntry, PushEntry[]>();
  private readonly takenBack = new Map<PushEntry, Hold[]>();

  constructor(entries: readonly PushEntry[]) {
    for (const slots of groupBy(slotsOf(inOrderAsked(entries)), ({ entry, update }) => [
      refKey(entry, update),
    ]).values()) {
      const lastDeletion = slots.findLastIndex(({ update }) => update.oid === null);
      for (const [index, { entry, update }] of slots.entries()) {
        const before = slots[index - 1]?.entry;
        if (before) this.previous.set(entry, unique([...this.before(entry), before]));
        if (index >= lastDeletion || update.oid === null) continue;
        const reason = `${slots[lastDeletion]?.entry.id} deletes ${refLabel(update.destination)} again, so this push was taken back`;
        this.takenBack.set(entry, [holdFor(reason)]);
      }
    }
  }

  /** For each of the entry's refs, the push of it that was asked for just before. */
  before(entry: PushEntry): PushEntry[] {
    return this.previous.get(entry) ?? [];
  }

  holds(entry: PushEntry): Hold[] {
    return this.takenBack.get(entry) ?? [];
  }
}
