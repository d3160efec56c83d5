import type { Failure } from '../../../reasons/failures.js';
import type { Hold } from '../../../reasons/holds.js';
import type { PushEntry, Update } from '../entry.js';
import type { PushMemory } from './memory.js';
import type { TagReach } from './tags.js';

/** One ref of one entry. */
export interface RefPush {
  entry: PushEntry;
  update: Update;
}

/** Commits never change, so these answers do not depend on when they are asked for. */
export interface Ancestry {
  /** Which of these commits the tip does not contain. An unknown commit is among them. */
  notIn(tip: string, commits: readonly string[]): Promise<Set<string>>;
}

/** What decides whether a newer push takes the place of an older one. */
export interface ReplacementFacts extends Ancestry {
  /** Set where the update's commit has since been amended away, or its ref moved or deleted. */
  whyTakenBack(update: Update): Hold | undefined;
  hasFailed(entry: PushEntry): boolean;
}

export interface QueueFacts extends ReplacementFacts {
  tags: TagReach;
  /** Whether the reflog of the update's branch shows that it once contained this commit. */
  onceHeld(update: Update, commit: string): Promise<boolean>;
  /** The entries that have just been taken out, without the remote getting their commits. */
  dropped: readonly PushEntry[];
}

export interface RemoteFacts extends Ancestry {
  /** What the remote lists. */
  refs: ReadonlyMap<string, string>;
  /** Whether `current` is this update's commit with other people's on top. */
  hasMovedPast(update: Update, current: string): Promise<boolean>;
  /** Whether this force or deletion would erase a commit that was made after `time`. */
  wouldEraseWorkAfter(update: Update, time: string): Promise<boolean>;
  /** The tags that --follow-tags took, and that no branch of the remote or of this push leads to. */
  strayTags(updates: readonly Update[]): Promise<Update[]>;
  /** The full name of a ref that the remote takes pushes to, though it does not list it. */
  findUnlisted(shortName: string): Promise<string | undefined>;
}

/** A push that stays in the queue. */
export interface PlannedPush {
  /** A copy of the queued entry, less the refs that newer ones replaced, and with what it took over from older ones. */
  entry: PushEntry;
  /** For each of its refs, the push of it that was asked for just before. */
  after: PushEntry[];
  /** Why it needs a yes, going by the rest of the queue. */
  holds: Hold[];
  /** A hold that must be stored, as its cause is leaving the queue. */
  lastingHold: Hold | undefined;
  /** The pushes that it replaced and contains, oldest first. Plain git would have sent them, even if this one is rejected. */
  contained: RefPush[];
}

export interface PushPlan {
  /** Each entry of which nothing is left, and the planned entry that replaced it. */
  retired: Map<PushEntry, PushEntry>;
  pushes: PlannedPush[];
  memory: PushMemory;
}

/** What to do with a planned push, once the remote has said what it holds. */
export type PushStep = {
  /** The planned entry, with each ref as that remote understands it. */
  entry: PushEntry;
  /** What the remote lacks of it. */
  lacking: Update[];
  leftOut: Update[];
} & ({ action: 'send' | 'retire' } | { action: 'hold'; reason: Hold } | { action: 'fail'; reason: Failure });
