// What the person has answered in the agent's own window. A request that they turn down runs nothing, so only the
// agent's record of the session has it.

import type { SessionHistory, ShellCall } from '../agents/history.js';
import { findAgent, hasAgentSign } from '../agents/index.js';
import { attempt } from '../base/errors.js';
import { listFolder } from '../gate/look.js';
import type { Repository } from '../git/repository.js';
import { isPush, operationOf } from '../operations/index.js';
import type { Entry, Session } from '../queue/entry.js';
import { doubtOf, outlastsEntry, type Hold } from '../reasons/holds.js';
import type { Verdict } from './judge.js';
import { holdsIn, noteYesAfterNo, type Remembered, type StoredVerdicts } from './stored-verdicts.js';

export interface PushTimes {
  /** When the push was last asked for. */
  askedAt: number;
  /** When the person last said yes to a push that they had declined. That settles each no before it, for later pushes. */
  yesAt: number;
  /** This process is a part of the session's latest command, which is therefore not waiting for an answer. */
  isInside: boolean;
}

/** Whether the user refused a push in this session, before or after it was queued. */
export function findNo(
  { calls, turnBreaks }: SessionHistory,
  { askedAt, yesAt, isInside }: PushTimes,
): 'declined' | 'unanswered' | 'aborted' | undefined {
  const inOrder = calls.toSorted((a, b) => a.at - b.at);
  const queuing = inOrder.findLast(({ at }) => at <= askedAt);
  const turnEnd = turnBreaks.find(({ at }) => at > (queuing?.at ?? Infinity));
  // A command of a turn that had ended by then has not queued it.
  const wasAtWork = (turnEnd?.at ?? Infinity) >= askedAt;
  const isAboutIt = (call: ShellCall): boolean =>
    (call.isPush || (wasAtWork && call.key === queuing?.key)) && (call.at > yesAt || askedAt < yesAt);
  const asked = inOrder.filter(isAboutIt);
  if (asked.some(({ state }) => state === 'declined')) return 'declined';
  if (asked.some((call) => call.state === 'open' && !(isInside && call === inOrder.at(-1)))) return 'unanswered';
  return wasAtWork && turnEnd?.isAborted ? 'aborted' : undefined;
}

/** Gives the holds that an entry's sessions put on it. Each record is read once. */
export function readAnswers({ yesAt, declinedIn }: Omit<Remembered, 'memory'>): (entry: Entry) => Hold[] {
  const read = new Map<string, SessionHistory[]>();
  const isInside = hasAgentSign();

  function holdsOf({ agent: name, id, home = '/' }: Session, askedAt: number): Hold[] {
    const { title: agent = 'this agent', sessions } = findAgent(name) ?? {};
    if (!sessions) return [{ code: 'no-record', agent }];
    const key = JSON.stringify([name, id, home, new Date(askedAt).toDateString()]);
    const histories =
      read.get(key) ?? (id === undefined ? undefined : attempt(() => sessions.read(id, home, askedAt))) ?? [];
    read.set(key, histories);
    if (histories.length > 0)
      return histories
        .flatMap((history) => findNo(history, { askedAt, yesAt, isInside }) ?? [])
        .map((code) => ({ code, agent }));
    if (sessions.needsHooks) return [{ code: 'needs-hooks', agent, name }];
    // A sandbox that hides the agent's folder cannot tell what the replay will find there.
    return isInside && id !== undefined && listFolder(home).length === 0 ? [] : [{ code: 'no-transcript', agent }];
  }

  return (entry) => {
    const agent = isPush(entry) ? declinedIn[entry.worktree] : undefined;
    const fromSessions = (entry.sessions ?? []).flatMap((session) => holdsOf(session, Date.parse(entry.askedAt)));
    return agent ? [{ code: 'declined', agent }, ...fromSessions] : fromSessions;
  };
}

interface Entries {
  staying: readonly Entry[];
  /** With those that are leaving the queue. */
  known: readonly Entry[];
  replaced: ReadonlyMap<Entry, Entry>;
}

/** The holds to store, since a later push could otherwise carry out the commits: from another session, or under another name. */
export function spreadAnswers(
  { staying, known, replaced }: Entries,
  stored: StoredVerdicts,
  answersTo: (entry: Entry) => Hold[],
): [Entry, Hold][] {
  const passedOn = (entry: Entry): Hold[] =>
    [...answersTo(entry), ...holdsIn(stored[entry.digest])].filter(outlastsEntry);
  const declinedIn = new Map(
    known.flatMap((entry) =>
      passedOn(entry).flatMap((hold) => (hold.code === 'declined' ? [[entry.worktree, hold] as const] : [])),
    ),
  );
  const pushes = staying.filter((entry) => operationOf(entry).hostOf && stored[entry.digest]?.state !== 'failed');
  return [
    ...[...replaced].flatMap(([older, newer]) => passedOn(older).map((hold): [Entry, Hold] => [newer, hold])),
    ...pushes.flatMap((entry): [Entry, Hold][] => {
      const hold = declinedIn.get(entry.worktree);
      return hold ? [[entry, hold]] : [];
    }),
  ];
}

/** After a yes to these entries. If the person had declined one of them, later pushes are no longer held for that. */
export function settleNo(repository: Repository, agreed: readonly Pick<Verdict, 'entry' | 'holds'>[]): void {
  const declined = agreed.filter(({ holds }) => holds.some((hold) => doubtOf(hold) === 'declined'));
  if (declined.length > 0)
    noteYesAfterNo(
      repository,
      declined.map(({ entry }) => entry.worktree),
    );
}
