// The question in the agent's window, and what follows from its answer. The queue is not locked while the person thinks,
// so each entry is judged again before it goes.

import type { Presence } from '../../agents/question.js';
import { groupBy } from '../../base/lists.js';
import type { Approval } from '../../gate/approval.js';
import type { Repository } from '../../git/repository.js';
import { isPush } from '../../operations/index.js';
import type { Entry } from '../../queue/entry.js';
import { keyOf } from '../../reasons/index.js';
import { withLock } from '../../user/lock.js';
import { isFirstTime, unsay } from '../../user/said.js';
import { settleNo } from '../answers.js';
import { flushRepository } from '../flush.js';
import type { Judge, Verdict } from '../judge.js';
import type { Agreement } from '../pass.js';
import { readReply, type Reply } from '../question.js';
import { noteNo, repositoryKey } from '../stored-verdicts.js';
import { askedKey, briefOf, contentOf, makeOffer, type OfferedEntry, type Size } from './offer.js';

const LOCK_PATIENCE_MS = 120_000;
/** No person reads a question and turns it down in less. */
const READING_MS = 1000;

export interface Window extends Size {
  /** The agent's title. */
  agent: string;
  session: string;
  presence: Presence;
  /** Undefined if the question was not put, or the answer may not be the person's. */
  ask(text: string): Promise<Reply | undefined>;
}

async function stillCovered(
  judge: Judge,
  items: readonly OfferedEntry[],
  approval: Approval,
): Promise<Map<Entry, Agreement>> {
  const shown = new Map(items.map((item) => [contentOf(item.entry), item]));
  const covered = new Map<Entry, Agreement>();
  for (const entry of judge.entries) {
    const item = shown.get(contentOf(entry));
    if (item && (await briefOf(judge, judge.verdictOn(entry))) === item.brief)
      covered.set(entry, { approval, holds: new Set(item.holds.map(keyOf)) });
  }
  return covered;
}

async function send(items: readonly OfferedEntry[], approval: Approval): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const own of groupBy(items, ({ repository }) => [repository.commonDir]).values()) {
    const [{ repository }] = own as [OfferedEntry];
    await flushRepository(repository, LOCK_PATIENCE_MS, {
      retriesFailed: false,
      agreedBefore: (judge) => stillCovered(judge, own, approval),
      onVerdict: (verdict) => verdicts.push(verdict),
    });
    settleNo(repository, own);
  }
  return verdicts;
}

async function ask(repositories: readonly Repository[], window: Window): Promise<Verdict[]> {
  const offer = await makeOffer(repositories, window.session, window);
  if (!offer) return [];
  // This comes first, as the agent may be closed while the question is open.
  const asked = offer.items.map(({ entry }) => askedKey(entry)).filter((key) => isFirstTime(key));
  const start = performance.now();
  const reply = await window.ask(offer.text);
  const isAutomatic = window.presence === 'unknown' && performance.now() - start < READING_MS;
  if (!reply || (isAutomatic && reply.action !== 'accept')) {
    asked.forEach(unsay);
    return [];
  }
  const answer = readReply(reply);
  if (answer === 'no')
    for (const { repository, entry } of offer.items)
      if (isPush(entry)) noteNo(repository, entry.worktree, window.agent);
  return answer && answer !== 'no' ? send(offer.items, answer) : [];
}

/** Resolves to what was tried after a yes. While one window asks about a worktree, another asks nothing. */
export async function askInWindow(
  worktree: string,
  repositories: readonly Repository[],
  window: Window,
): Promise<Verdict[]> {
  const verdicts = await withLock(`${repositoryKey(worktree)}-question`, 0, () => ask(repositories, window));
  return verdicts === 'busy' ? [] : verdicts;
}
