// For rw doctor: what the project needs of each agent's sandbox, what it lacks, and what is open wider than that.

import { AGENTS } from '../../agents/index.js';
import type { Agent } from '../../agents/types.js';
import { errorMessage } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { abbreviateHome } from '../../base/paths.js';
import { shortList } from '../../base/text.js';
import type { Repository } from '../../git/repository.js';
import { outcomeOf, type GrantItem } from '../../grant/items.js';
import { nameOf, OWN_FILES, type GrantNeed } from '../../grant/needs.js';
import { propose, type Proposal } from '../../grant/proposal.js';
import type { Workplace } from '../../grant/workplace.js';
import { firstProblem, type Check } from '../doctor/check.js';
import { whatLines } from './table.js';
import { wideChecks } from './wide.js';

const cure = 'run rw grant';

const listOf = (names: readonly string[]): string => shortList(unique(names), 6);
const named = (items: readonly GrantItem[]): string =>
  listOf(items.flatMap((item) => (item.kind === 'cache' ? `.cache/${item.values.join()}` : whatLines(item))));

const isShut = (here: Workplace, grantNeed: GrantNeed, all: readonly GrantNeed[]): boolean =>
  Boolean(here.policy.isByHand) || typeof outcomeOf(here, grantNeed, all) === 'string';

/** For an agent with nothing to grant. A need that no setting can meet is reported, but not as a warning. */
function stateOf(here: Workplace, grantNeeds: readonly GrantNeed[], own: readonly GrantItem[]): string {
  const shut = grantNeeds.filter((grantNeed) => !grantNeed.cache && isShut(here, grantNeed, grantNeeds));
  const declined = own.filter(({ wasDeclined }) => wasDeclined);
  const risky = own.filter((item) => !item.wasDeclined && !item.risks.includes('shared-cache'));
  return [
    declined.length > 0 && `lacks ${named(declined)}, as you chose`,
    risky.length > 0 && `shut unless you ask rw grant for it: ${named(risky)}`,
    shut.length > 0 && `rw cannot grant ${listOf(shut.map(nameOf))}, and rw grant says why`,
  ]
    .filter(Boolean)
    .join('; ');
}

function checkOf(agent: Agent, { items, needsByWorkplace, faults }: Proposal): Check[] {
  const [name, fault] = [`${agent.title} sandbox`, faults.get(agent)];
  if (fault) return [{ name, status: 'warn', detail: fault, cure: `mend ${agent.title}'s settings` }];
  const [here, grantNeeds = []] = [...needsByWorkplace].find(([workplace]) => workplace.agent === agent) ?? [];
  if (!here || grantNeeds.length === 0) return [];
  const own = items.filter(({ lacks }) => [...lacks.keys()].some((workplace) => workplace.agent === agent));
  const due = own.filter(({ isChosen }) => isChosen);
  const dueHere = due.filter(({ lacks }) => lacks.has(here));
  const unguarded = due.flatMap(({ kind, values }) => (kind === 'shut' ? values : []));
  const { policy } = here;
  const ignored = policy.hasProxy && grantNeeds.find((grantNeed) => grantNeed.ignoresProxy)?.ignoresProxy;
  const check = firstProblem(
    name,
    stateOf(here, grantNeeds, own) || 'its settings have what the project needs',
    unguarded.length > 0 && {
      problem: `it can write hooks or configuration in ${listOf(unguarded.map(abbreviateHome))}`,
      cure,
    },
    grantNeeds.some((grantNeed) => grantNeed.id === OWN_FILES && isShut(here, grantNeed, grantNeeds)) && {
      problem: 'it cannot read rw, which so does nothing there',
      cure: `${cure} --every-project`,
    },
    dueHere.length > 0 && { problem: `lacks ${named(dueHere)}`, cure },
    due.length > 0 && { problem: `another worktree lacks ${named(due)}`, cure },
    policy.awaitsTrust &&
      grantNeeds.some(({ isAsked }) => isAsked) && {
        problem: "it reads the project's settings only once it trusts the project",
        cure: `start ${agent.title} here, and trust it`,
      },
    ignored && { problem: `${ignored.tool} ignores its proxy`, cure: 'run the command that rw grant names' },
  );
  // All of this is read from its settings.
  return [check.status === 'ok' ? { ...check, status: 'not-tried' } : check];
}

export async function grantChecks(repository: Repository | undefined): Promise<Check[]> {
  try {
    const proposal = await propose(repository, { ignoresDenials: true });
    return [...(await wideChecks(proposal)), ...AGENTS.flatMap((agent) => checkOf(agent, proposal))];
  } catch (error) {
    return [{ name: 'grants', status: 'warn', detail: errorMessage(error), cure: 'see to what rw grant says' }];
  }
}
