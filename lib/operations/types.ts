import { UserError } from '../base/errors.js';
import type { Diagnosis, Finding, Scanned } from '../diagnose/types.js';
import type { Approval } from '../gate/approval.js';
import type { Repository } from '../git/repository.js';
import type { Command } from '../process/launch.js';
import type { Watched } from '../process/runner.js';
import type { Draft, Entry, Kind } from '../queue/entry.js';
import type { Cure, Forecast, Proviso } from '../reasons/cures.js';
import type { Failure } from '../reasons/failures.js';
import type { Hold } from '../reasons/holds.js';
import type { NothingToDo } from '../reasons/index.js';
import type { Workspace } from '../workspace/open.js';

/** One call of a wrapped tool. */
export interface Call extends Command {
  /** The wrapper has followed git's aliases, and this is a push. */
  isPush: boolean;
  /** The wrapper saw an agent's variable or a read-only home. */
  maybeSandboxed: boolean;
  /** In milliseconds, where the tool started before this process did. */
  startedAt?: number;
}

/** How a call ended, and what it printed. */
export interface Ended extends Watched {
  output: Scanned;
  /** The registries that were probed beforehand, found cut off, and needed. */
  cutOff: Finding[];
}

/** Why a blocked command would have failed with every permission. Its message ends in the cure. */
export class OwnFault extends UserError {}

/** An operation that did not happen, and may be queued. */
export interface Blocked<E extends Entry = Entry> {
  repository: Repository | undefined;
  /** What the sandbox denied; or, where rw itself held the command back, the sentence that says why. */
  cause: Diagnosis | string;
  /** Undefined where the command has a fault of its own. Throws a UserError that says why it cannot be queued. */
  pin(repository: Repository): Promise<Draft<E>[] | undefined>;
  /** What to do where it cannot be queued. */
  otherwise?: string;
  /** Takes the place of the operation's `words.now`, where the command as it was typed would not work. */
  now?: string;
  /** More to tell the agent, once it is queued. */
  remarks?(): Promise<string[]>;
}

/** The half of an operation that runs inside the sandbox. */
export interface Capture<E extends Entry = Entry> {
  /** Holds the command back, so that it does not run at all. With a `cause`, rw has already decided that. */
  before?(call: Call, cause?: string): Promise<Blocked<E> | undefined>;
  /** Undefined leaves a failure to the general diagnosis; 'handled' means that there is no more to say. */
  after(call: Call, ended: Ended): Promise<Blocked<E> | 'handled' | undefined>;
}

/** How one step of a replay ended. */
export type Result = Remarks &
  (
    | { state: 'done'; reason: NothingToDo | null }
    | { state: 'held'; reason: Hold }
    /** `unreachable` and `needs-password` leave the entry ready, for another try. */
    | { state: 'failed' | 'unreachable' | 'needs-password'; reason: Failure }
  );

export interface Remarks {
  /** Said after a delivery. */
  notes?: string[];
  /** What the other side answered, such as a link. It is logged, and the agent hears it. */
  results?: string[];
}

/** Something outside this queue that must reach its remote first. */
export interface Dependency {
  hold: Hold;
  /** The entry that would take it there, if one is queued. */
  entry?: Entry;
}

/** The user's terminal, during `rw-flush`. */
export interface Terminal {
  /** Called before a program may ask for a password. */
  clear(): void;
  /** One line of progress, in place of the last. */
  show(text: string): void;
}

export interface ReplayContext<E extends Entry = Entry> {
  workspace: Workspace;
  /** The entries of this kind, oldest first. */
  own: E[];
  /** Those of this kind that someone has just dropped. */
  dropped: E[];
  /** Those of every kind, in their places. Complete once every kind has been opened. */
  all(): readonly Entry[];
  hasFailed(entry: Entry): boolean;
  /** Each no that someone has given to this URL's host, in any entry of the queue. */
  refusalsAt(url: string): Hold[];
  /** The replayer's `memory`, as the last replay stored it. */
  memory: unknown;
  terminal: Terminal | undefined;
}

/** The half of an operation that runs outside, for one look at one queue. Only `prepare` and `perform` contact anything. */
export interface Replayer<E extends Entry = Entry> {
  /** The entries that stay, as they will go out, where that is not as they were queued. The methods take these. */
  entries?: readonly E[];
  /** The entry as it stands after `prepare`, or after the user has chosen its newer form. */
  current?(entry: E): E;
  /** Every reason why it needs a yes, by what is known so far. */
  holds(entry: E): Hold[];
  /** The entries that must go out first. */
  waitsFor(entry: E, hasGoneOut: (other: Entry) => boolean): Entry[];
  dependencyOf?(entry: E): Dependency | undefined;
  /** Those of `others` that were rewritten together with this entry, and so are one question with it. */
  stackOf?(entry: E, others: readonly E[]): Promise<Entry[]>;
  /** Each entry that a newer one has replaced, and that newer one. */
  replaced?: ReadonlyMap<Entry, Entry>;
  /** Holds that must outlast their cause, such as a branch that was dropped. */
  lastingHolds?: ReadonlyMap<Entry, Hold>;
  /** What the next replay must know and the entries do not say. It is kept with the user. */
  memory?: unknown;
  /** What to do about these holds, where that is better than a review. */
  cureFor?(entry: E, holds: readonly Hold[]): Cure | undefined;
  /** Why a ready entry will fail all the same, or may yet be held, if that can be seen from here. */
  forecast?(entry: E): Promise<{ forecast?: Forecast; proviso?: Proviso }>;
  /** Learns what it can before the question. A result ends the entry's turn, but `held` only adds a hold for good. */
  prepare?(entry: E, approval?: Approval): Promise<Result | undefined>;
  /** What the user sees before saying yes. */
  review(entry: E): Promise<string[]>;
  /**
   * One line with all that decides the answer, beside the holds, for a question in the agent's window. It contacts nothing.
   * Undefined where it takes a terminal. `isShort` is for a window that has no room for that.
   */
  brief?(entry: E, isShort?: boolean): Promise<string | undefined>;
  /** The changes that it would send, for the user who asks to see them. */
  diff?(entry: E): Promise<string[]>;
  /** A newer form of the entry that the user may choose in its place. */
  newer?(entry: E): Promise<{ lines: string[]; take(): Promise<void> } | undefined>;
  /** `approval` is there if a person has said yes to this entry. */
  perform(entry: E, approval?: Approval): Promise<Result>;
}

/** For an operation that is always held, and so is never performed without a yes. */
export const onlyAfterYes =
  <E extends Entry>(perform: (entry: E, approval: Approval) => Promise<Result>): Replayer<E>['perform'] =>
  async (entry, approval) =>
    approval ? perform(entry, approval) : { state: 'held', reason: { code: 'always-asked', what: 'this' } };

/** Something that a wrapper can put into the queue. */
export interface Queueable<E extends Entry = Entry> extends Kind<E> {
  /** As in "pushed main", "NOT pushed" and "to push now". A summary that has its own verb takes no `done`. */
  words: { done?: string; notDone: string; now: string };
  /** It only prepares for its command, which still fails, and is run again afterwards. */
  isRunAgain?: boolean;
  /** Undefined for a call that is not of this kind. */
  capture?(call: Call): Promise<Capture<E>> | undefined;
}

/** A kind of operation. Its two halves are loaded only when they are needed. */
export interface Operation<E extends Entry = Entry> extends Queueable<E> {
  /** Whether doing it twice does no harm. Any other is noted as started before it starts, and is retried only after a yes. */
  isRepeatable: boolean;
  /** Whether it is asked about together with what it waits for. */
  sharesQuestion: boolean;
  /** It runs on the user's terminal, so its results need not be printed again. */
  showsOwnResults?: boolean;
  /** What to do about this failure, where trying again would not help. */
  cureFor?(entry: E, failure: Failure): Cure | undefined;
  /** Its own fields in `rw status --json`. */
  json?(entry: E): object;
  open(context: ReplayContext<E>): Promise<Replayer<E>>;
}
