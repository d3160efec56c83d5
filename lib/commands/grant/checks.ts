// For rw doctor: what the project needs of each agent's sandbox, and what it lacks.

import { AGENTS } from '../../agents/index.js';
import type { Agent } from '../../agents/types.js';
import { errorMessage } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { abbreviateHome } from '../../base/paths.js';
import { shortList } from '../../base/text.js';
import type { Repository } from '../../git/repository.js';
import type { Item } from '../../grant/items.js';
import { isByHand, type Outlook } from '../../grant/notes.js';
import { propose, type Proposal } from '../../grant/proposal.js';
import { nameOf, type Wish } from '../../grant/wishes.js';
import { firstProblem, type Check } from '../doctor/check.js';
import { whatLines } from './table.js';

const cure = 'run rw grant';

const listOf = (names: readonly string[]): string => shortList(unique(names), 6);
const named = (items: readonly Item[]): string => listOf(items.flatMap((item) => item.cache?.why ?? whatLines(item)));

/** Where no grant is due. What no setting can give is no problem that the user could mend, so it is only said. */
function stateOf({ agent, wishes, grant }: Outlook, declined: readonly Item[]): string {
  const isShut = ({ need }: Wish): boolean => grant.refusals.has(need) || (isByHand(grant) && grant.opens.has(need));
  const isDeclined = ({ need }: Wish): boolean => declined.some(({ needs }) => needs.get(agent)?.includes(need));
  const [had, shut] = [wishes.filter((wish) => !isShut(wish) && !isDeclined(wish)), wishes.filter(isShut)];
  return [
    had.length > 0 && `has ${listOf(had.map(nameOf))}`,
    declined.length > 0 && `lacks ${named(declined)}, as you chose`,
    shut.length > 0 && `rw cannot grant ${listOf(shut.map(nameOf))}, and rw grant says why`,
  ]
    .filter(Boolean)
    .join('; ');
}

function checkOf(agent: Agent, { items, repairs, outlooks, workplaces }: Proposal): Check[] {
  const own = items.filter(({ needs }) => needs.has(agent));
  const due = own.filter(({ isChosen }) => isChosen);
  const here = workplaces.find((workplace) => workplace.agent === agent);
  const dueHere = due.filter(({ lackingIn }) => here && lackingIn.includes(here));
  const unguarded = due.flatMap((item) => item.unguarded ?? []);
  const repair = repairs.find((one) => one.agent === agent);
  const outlook = outlooks.find((one) => one.agent === agent);
  const ignored = outlook?.grant.hasProxy && outlook.wishes.find((wish) => wish.ignoresProxy)?.ignoresProxy;
  const check = firstProblem(
    `${agent.title} sandbox`,
    outlook
      ? stateOf(
          outlook,
          own.filter(({ wasDeclined }) => wasDeclined),
        )
      : '',
    repair && { problem: `in ${abbreviateHome(repair.file)}, ${repair.problem}`, cure },
    unguarded.length > 0 && {
      problem: `it can write hooks or configuration in ${listOf(unguarded.map(abbreviateHome))}`,
      cure,
    },
    dueHere.length > 0 && { problem: `lacks ${named(dueHere)}`, cure },
    due.length > 0 && { problem: `another worktree lacks ${named(due)}`, cure },
    here?.cures.awaitsTrust && {
      problem: "it reads the project's settings only once it trusts the project",
      cure: `start ${agent.title} here, and trust it`,
    },
    ignored && { problem: `${ignored.tool} ignores its proxy`, cure: 'run the command that rw grant names' },
  );
  return check.detail ? [check] : [];
}

export async function grantChecks(repository: Repository | undefined): Promise<Check[]> {
  return propose(repository, { ignoresDenials: true }).then(
    (proposal) => AGENTS.flatMap((agent) => checkOf(agent, proposal)),
    (error: unknown) => [
      { name: 'grants', status: 'warn', detail: errorMessage(error), cure: 'see to what rw grant says' },
    ],
  );
}
