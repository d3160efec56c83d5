import { shortId } from '../../../git/refs.js';
import type { ReplayContext } from '../../types.js';
import { summarizePush, type PushEntry } from '../entry.js';
import { fitForce } from './fit.js';
import { checkHistory, type History } from './history.js';
import { recall, type PushMemory } from './memory.js';
import { RefOrder } from './order.js';
import { applyReplacements, findReplacements, slotsOf, type Facts, type Replacement } from './replace.js';
import { TagReach } from './tags.js';

/** The pushes of one queue, once the newer have replaced the older. */
export interface PushQueue {
  entries: PushEntry[];
  replaced: Map<PushEntry, PushEntry>;
  replacements: Replacement[];
  lastingHolds: Map<PushEntry, string>;
  memory: PushMemory;
  history: History;
  tags: TagReach;
  order: RefOrder;
}

export async function readPushQueue({
  workspace,
  own,
  dropped,
  hasFailed,
  memory: stored,
}: ReplayContext<PushEntry>): Promise<PushQueue> {
  const { view } = workspace;
  const memory = recall(stored, own);
  for (const entry of own) {
    const trimmed = new Set(memory.trimmed[entry.digest]);
    entry.updates = entry.updates.filter(({ destination }) => !trimmed.has(destination));
  }
  const history = await checkHistory(
    workspace,
    [...own, ...dropped].flatMap(({ updates }) => updates),
  );

  const facts: Facts = {
    notIn: history.notIn,
    isOffItsBranch: (update) => history.holds.has(update),
    hasFailed,
  };
  const [tags, replacements] = await Promise.all([
    TagReach.read(workspace, [...own, ...dropped], history),
    findReplacements(own, facts),
  ]);
  const replaced = applyReplacements(own, replacements, memory, facts);
  const entries = own.filter((entry) => !replaced.has(entry));
  for (const slot of slotsOf(entries)) await fitForce(view, slot, memory, slot.update.base);
  for (const entry of entries) entry.summary = summarizePush(entry);

  const lastingHolds = new Map<PushEntry, string>();
  for (const replacement of replacements.filter(({ isContained }) => !isContained)) {
    const reason = `it carries ${shortId(replacement.older.update.oid ?? '')} or a commit before it, which a newer push has discarded`;
    for (const entry of tags.leftOn(replacement, entries)) lastingHolds.set(entry, reason);
  }
  for (const entry of entries) {
    if (tags.carriersOf(entry, dropped, () => false).length > 0)
      lastingHolds.set(entry, 'the push of its branch was dropped');
  }
  return { entries, replaced, replacements, lastingHolds, memory, history, tags, order: new RefOrder(entries) };
}
