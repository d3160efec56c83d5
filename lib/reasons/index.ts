// A hold, a failure and a cure are each a code with its fields. This folder words them, and no code reads those words.

import { unique } from '../base/lists.js';
import { shortList } from '../base/text.js';
import { wordBy, type Coded } from './coded.js';
import { FAILURES } from './failures.js';
import { HOLDS } from './holds.js';

/** Why an entry is done, though nothing was sent. */
const NOTHING_TO_DO = {
  'remote-had-it': () => 'the remote already had it',
  'registry-had-it': () => 'the registry already had it',
  'exists-already': () => 'it exists already',
  'dropped-meanwhile': () => 'it was dropped meanwhile',
};
export type NothingToDo = Coded<typeof NOTHING_TO_DO>;

const REASONS = { ...HOLDS, ...FAILURES, ...NOTHING_TO_DO };
export type Reason = Coded<typeof REASONS>;

const ORDER = Object.keys(REASONS);

export const wordReason = (reason: Reason): string => wordBy(REASONS, reason);

/** Equal only for the same code with the same fields. */
export const keyOf = (reason: Reason): string => JSON.stringify(reason);

export function worstFirst<R extends Reason>(reasons: readonly R[]): R[] {
  const distinct = [...new Map(reasons.map((reason) => [keyOf(reason), reason])).values()];
  return distinct.sort((a, b) => ORDER.indexOf(a.code) - ORDER.indexOf(b.code));
}

/** The worst few, as one line. */
export function explain(reasons: readonly Reason[], limit = 3): string {
  return shortList(unique(worstFirst(reasons).map(wordReason)), limit, '; ');
}
