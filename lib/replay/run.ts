import type { Item } from '../queue/entry.js';
import type { Hold } from '../queue/holds.js';
import { trustAsItIs } from '../queue/standing.js';
import { dequeue, logEntry } from '../queue/write.js';
import { changeMarks, readMarks, type Mark } from '../user/marks.js';
import { Backlog } from './order.js';
import { failed, type Survey, type Verdict } from './policy.js';
import { offersAlways, reviewLines, type PushView } from './review.js';
import type { Terminal } from './transport.js';

export type Answer = 'yes' | 'no' | 'always';

/** A person at a terminal. */
export interface Reviewer extends Terminal {
  ask(lines: readonly string[], offersAlways: boolean): Promise<Answer>;
}

export interface Outcome extends Omit<Verdict, 'state'> {
  state: 'done' | 'held' | 'failed' | 'unreachable' | 'needs-password';
  /** Steps after a delivery that were skipped. */
  notes?: string[];
}

export interface RunOptions {
  /** A hook's replay leaves failed entries alone. */
  retriesFailed: boolean;
  /** Undefined for all. */
  ids?: ReadonlySet<string>;
  reviewer?: Reviewer;
  onStart?(item: Item): void;
  onOutcome(outcome: Outcome): void;
}

export const asOutcome = ({ state, ...rest }: Verdict): Outcome => ({
  ...rest,
  state: state === 'ready' ? 'held' : state,
});

/** One pass over one repository's queue, under its lock: the steps that every kind of entry shares. */
export class Run {
  readonly backlog: Backlog;

  constructor(
    readonly survey: Survey,
    readonly options: RunOptions,
  ) {
    this.backlog = new Backlog(survey.history.commitOf);
  }

  isSelected({ entry }: Item): boolean {
    return this.options.ids?.has(entry.id) ?? true;
  }

  /** False without asking where there is nobody to ask. */
  async approve({ entry }: Item, holds: readonly Hold[], view?: PushView): Promise<boolean> {
    const { workspace } = this.survey;
    const { reviewer } = this.options;
    const answer = reviewer
      ? await reviewer.ask(await reviewLines(workspace, entry, holds, view), offersAlways(holds))
      : 'no';
    if (answer === 'always') {
      const { repository, config, stores, standing } = workspace;
      const trust = await trustAsItIs(repository, config, { only: [], stores });
      workspace.standing = { ...standing, trust, holds: standing.holds.filter(({ kind }) => kind !== 'untrusted') };
    }
    return answer !== 'no';
  }

  /** On disk before it returns, so that it holds even if rw is killed next. Null takes the mark away. */
  mark({ digest }: Item, mark: Mark | null): void {
    this.survey.marks = changeMarks(this.survey.workspace.repository, (marks) => {
      if (mark) marks[digest] = mark;
      else delete marks[digest];
    });
  }

  /** `rw drop` may have held a tag while this run was waiting for a remote. */
  refreshMarks(): void {
    this.survey.marks = readMarks(this.survey.workspace.repository.commonDir);
  }

  done(item: Item, reason: string | null, notes: string[] = []): Outcome {
    dequeue(item, 'replayed', reason);
    this.mark(item, null);
    return { item, state: 'done', reason, next: null, notes };
  }

  /** `keepsHold` is for a failure that may have come before the question, which a retry must then still ask. */
  fail(item: Item, reason: string, { keepsHold = false } = {}): Outcome {
    if (keepsHold) this.refreshMarks();
    if (!keepsHold || this.survey.marks[item.digest]?.state !== 'held') this.mark(item, { state: 'failed', reason });
    logEntry(item, 'failed', reason);
    return asOutcome(failed(item, reason));
  }
}
