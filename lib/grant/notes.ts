// What a grant cannot do, said before anything fails.

import type { Grant } from '../agents/cures.js';
import type { Agent } from '../agents/types.js';
import { groupBy, unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { nameOf, type Wish } from './wishes.js';

/** What is wished for one agent, and what its settings in this worktree make of that. */
export interface Outlook {
  agent: Agent;
  wishes: Wish[];
  grant: Grant;
}

export const isByHand = ({ changes, steps }: Grant): boolean => changes.length === 0 && steps.length > 0;

function refusalNotes({ agent: { title }, wishes, grant }: Outlook): string[] {
  const refused = groupBy(wishes, ({ need }) => [grant.refusals.get(need) ?? []].flat());
  return [
    ...(isByHand(grant) ? [`${title}: in ${abbreviateHome(grant.file)}, ${unique(grant.steps).join('; ')}.`] : []),
    ...[...refused].map(([why, own]) => {
      const what = own.length === wishes.length && own.length > 3 ? '' : `${shortList(unique(own.map(nameOf)), 8)}: `;
      return `Not proposed for ${title}: ${what}${why}.`;
    }),
  ];
}

function proxyNotes(outlooks: readonly Outlook[]): string[] {
  const behind = outlooks.filter(({ grant }) => grant.hasProxy);
  const titles = new Intl.ListFormat('en').format(behind.map(({ agent }) => agent.title));
  const have = behind.length === 1 ? 'has' : 'have';
  return behind
    .flatMap(({ wishes }) => wishes.flatMap(({ ignoresProxy }) => ignoresProxy ?? []))
    .map(
      ({ tool, cure }) =>
        `${tool} ignores the proxy of ${titles}, which ${have} no setting for that. To have it use the proxy, run \`${cure}\``,
    );
}

export const notesOn = (outlooks: readonly Outlook[]): string[] =>
  unique([...outlooks.flatMap(refusalNotes), ...proxyNotes(outlooks)]);
