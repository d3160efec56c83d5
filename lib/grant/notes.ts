// What a grant cannot do, said before anything fails.

import { groupBy, unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { stepOf } from './access/keys.js';
import { outcomeOf } from './items.js';
import { nameOf, type Wish } from './wishes.js';
import type { Workplace } from './workplace.js';

/** For each agent in the current worktree, what is wished for it. */
export type Wished = ReadonlyMap<Workplace, readonly Wish[]>;

function refusalNotes(workplace: Workplace, wishes: readonly Wish[]): string[] {
  const { agent, policy } = workplace;
  const outcomes = wishes.map((wish) => ({ wish, outcome: outcomeOf(workplace, wish, wishes) }));
  const safe = outcomes.flatMap(({ wish, outcome }) =>
    typeof outcome === 'object' && (wish.isAsked ?? !wish.risk) ? outcome : [],
  );
  const byHand = policy.isByHand ? policy.changesFor(safe) : [];
  // A shared cache that nobody has asked for is not missed.
  const missed = outcomes.filter(({ wish }) => !wish.cache || wish.isAsked);
  const refused = groupBy(missed, ({ outcome }) => (typeof outcome === 'string' ? [outcome] : []));
  return [
    ...byHand
      .slice(0, 1)
      .map(({ file }) => `${agent.title}: in ${abbreviateHome(file)}, ${unique(byHand.map(stepOf)).join('; ')}.`),
    ...[...refused].map(
      ([why, own]) =>
        `Not proposed for ${agent.title}: ${shortList(unique(own.map(({ wish }) => nameOf(wish))), 8)}: ${why}.`,
    ),
  ];
}

function proxyNotes(wished: Wished): string[] {
  const behind = [...wished].filter(([{ policy }]) => policy.hasProxy);
  const titles = new Intl.ListFormat('en').format(behind.map(([{ agent }]) => agent.title));
  const have = behind.length === 1 ? 'has' : 'have';
  return behind
    .flatMap(([, wishes]) => wishes.flatMap(({ ignoresProxy }) => ignoresProxy ?? []))
    .map(
      ({ tool, cure }) =>
        `${tool} ignores the proxy of ${titles}, which ${have} no setting for that. To have it use the proxy, run \`${cure}\``,
    );
}

export const notesOn = (wished: Wished): string[] =>
  unique([...[...wished].flatMap((pair) => refusalNotes(...pair)), ...proxyNotes(wished)]);
