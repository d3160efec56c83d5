// What a grant cannot do, said before anything fails.

import { stepOf } from '../access/keys.js';
import { groupBy, unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { outcomeOf } from './items.js';
import { nameOf, type GrantNeed } from './needs.js';
import type { Workplace } from './workplace.js';

/** For each agent in the current worktree, what is wanted for it. */
export type NeedsByWorkplace = ReadonlyMap<Workplace, readonly GrantNeed[]>;

function refusalNotes(workplace: Workplace, grantNeeds: readonly GrantNeed[]): string[] {
  const { agent, policy } = workplace;
  const outcomes = grantNeeds.map((grantNeed) => ({ grantNeed, outcome: outcomeOf(workplace, grantNeed, grantNeeds) }));
  const safe = outcomes.flatMap(({ grantNeed, outcome }) =>
    typeof outcome === 'object' && (grantNeed.isAsked ?? !grantNeed.risk) ? outcome : [],
  );
  const byHand = policy.isByHand ? policy.changesFor(safe) : [];
  // Do not report a shared cache as left out unless the user asked for it.
  const missed = outcomes.filter(({ grantNeed }) => !grantNeed.cache || grantNeed.isAsked);
  const refused = groupBy(missed, ({ outcome }) => (typeof outcome === 'string' ? [outcome] : []));
  return [
    ...byHand
      .slice(0, 1)
      .map(({ file }) => `${agent.title}: in ${abbreviateHome(file)}, ${unique(byHand.map(stepOf)).join('; ')}.`),
    ...[...refused].map(
      ([why, own]) =>
        `Not proposed for ${agent.title}: ${shortList(unique(own.map(({ grantNeed }) => nameOf(grantNeed))), 8)}: ${why}.`,
    ),
  ];
}

function proxyNotes(needsByWorkplace: NeedsByWorkplace): string[] {
  const behind = [...needsByWorkplace].filter(([{ policy }]) => policy.hasProxy);
  const titles = new Intl.ListFormat('en').format(behind.map(([{ agent }]) => agent.title));
  const have = behind.length === 1 ? 'has' : 'have';
  return behind
    .flatMap(([, grantNeeds]) => grantNeeds.flatMap(({ ignoresProxy }) => ignoresProxy ?? []))
    .map(
      ({ tool, cure }) =>
        `${tool} ignores the proxy of ${titles}, which ${have} no setting for that. To have it use the proxy, run \`${cure}\``,
    );
}

export const notesOn = (needsByWorkplace: NeedsByWorkplace): string[] =>
  unique([...[...needsByWorkplace].flatMap((pair) => refusalNotes(...pair)), ...proxyNotes(needsByWorkplace)]);
