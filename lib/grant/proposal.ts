// What the repository's agents lack, as items that the user can take or leave.

import { join } from 'node:path';
import type { Risk } from '../access/risks.js';
import type { Choices } from '../access/types.js';
import { AGENTS, findAgent } from '../agents/index.js';
import type { Agent } from '../agents/types.js';
import { unique } from '../base/lists.js';
import { exists } from '../gate/look.js';
import type { Repository } from '../git/repository.js';
import { agentsOnMachine } from '../install/find-agents.js';
import { readDenials } from '../queue/denials.js';
import { readDeclined } from './declined.js';
import { listGranted } from './granted.js';
import { itemsIn, itemToShut, mergeItems, type GrantItem } from './items.js';
import {
  denialGrantNeeds,
  earlierGrantNeeds,
  ownFileGrantNeeds,
  projectGrantNeeds,
  remoteHosts,
  type GrantNeed,
} from './needs.js';
import { notesOn, type NeedsByWorkplace } from './notes.js';
import { workplacesOf, type Workplace } from './workplace.js';

export interface Proposal {
  /** Outside one, only the user's own files are proposed for. */
  repository: Repository | undefined;
  workplaces: Workplace[];
  needsByWorkplace: NeedsByWorkplace;
  items: GrantItem[];
  /** What is not proposed, and why. */
  notes: string[];
  /** For each agent with a file of settings that cannot be read: why. It is proposed nothing. */
  faults: Map<Agent, string>;
}

export interface Request extends Choices {
  agent?: Agent;
  /** What options have asked for. */
  risks?: Risk[];
  /** The hosts and folders that the user has named. */
  named?: GrantNeed[];
  /** Leaves out recorded denials. They do not show that the project needs anything: every queued push leaves one. */
  ignoresDenials?: boolean;
}

export const hasAnything = ({ items }: Proposal): boolean => items.some(({ isChosen }) => isChosen);

export function hasOnlyNamelessDenials(repository: Repository): boolean {
  const denials = readDenials(repository);
  return denials.length > 0 && denials.every(({ agent }) => !findAgent(agent));
}

/** Gives all needs of one host the same risk, so that a recorded denial cannot change it. */
function withRisksOfHosts(
  grantNeeds: readonly GrantNeed[],
  ofProject: readonly GrantNeed[],
  remotes: readonly string[],
): GrantNeed[] {
  return grantNeeds.map((grantNeed) => {
    const host = grantNeed.capability === 'network' ? grantNeed.resource?.toLowerCase().replace(/\.$/, '') : undefined;
    if (host === undefined) return grantNeed;
    const known = ofProject.find((one) => one.capability === 'network' && one.resource === host);
    return { ...grantNeed, risk: remotes.includes(host) ? 'remote' : (known ?? grantNeed).risk };
  });
}

export async function propose(repository: Repository | undefined, request: Request = {}): Promise<Proposal> {
  const { agent: named, risks = [], everyProject } = request;
  const commonDir = repository?.commonDir ?? '';
  const [recorded, onMachine, remotes] = [
    repository ? readDenials(repository) : [],
    agentsOnMachine(),
    await remoteHosts(repository),
  ];
  const asked = { risks, declined: readDeclined(commonDir) };
  const [needsByWorkplace, faults] = [new Map<Workplace, GrantNeed[]>(), new Map<Agent, string>()];
  const [workplaces, items, notes]: [Workplace[], GrantItem[], string[]] = [[], [], []];
  let project: { grantNeeds: GrantNeed[]; notes: string[] } | undefined;

  for (const agent of named ? [named] : AGENTS) {
    const denials = recorded.filter((denial) => denial.agent === agent.name || (named && denial.agent === 'unknown'));
    const granted = listGranted(commonDir, agent.name);
    const isPresent = onMachine.includes(agent) || exists(join(repository?.worktree ?? '.', agent.signs[0] ?? ''));
    const isAhead = !named && denials.length === 0;
    if (isAhead && granted.length === 0 && !isPresent) continue;
    const hadHostsOnly = granted.some(({ kind, isAsked }) => kind === 'host' && isAsked) && !risks.includes('network');
    const own = await workplacesOf(agent, repository, { hostsOnly: request.hostsOnly ?? hadHostsOnly, everyProject });
    const [here] = own;
    const fault = own.map(({ cures }) => cures.fault).find(Boolean);
    if (fault) faults.set(agent, fault);
    else if (isAhead && here.cures.isOff)
      notes.push(`${agent.title}'s settings have no sandbox on. If it has one anyway: rw grant --agent ${agent.name}`);
    else {
      project ??= repository ? await projectGrantNeeds(repository) : { grantNeeds: [], notes: [] };
      const all: GrantNeed[] = [
        ...(request.named ?? []),
        ...earlierGrantNeeds(granted).filter(
          ({ capability, resource }) => !request.hostsOnly || capability !== 'network' || resource,
        ),
        ...project.grantNeeds,
        ...((repository && here.policy.foreseen) || []),
        ...ownFileGrantNeeds(here.policy, repository),
        ...(request.ignoresDenials ? [] : await denialGrantNeeds(agent, denials)),
      ];
      const grantNeeds = withRisksOfHosts(all, project.grantNeeds, remotes);
      const lacking = own.flatMap((workplace) => itemsIn(workplace, grantNeeds, asked));
      items.push(...lacking.filter(({ risks: some }) => repository ?? some.includes('every-project')));
      if (granted.some(({ kind }) => kind === 'git')) items.push(...own.flatMap(itemToShut));
      needsByWorkplace.set(here, grantNeeds);
      workplaces.push(...own);
    }
  }
  const allNotes = unique([...(project?.notes ?? []), ...notes, ...notesOn(needsByWorkplace)]);
  return { repository, workplaces, needsByWorkplace, items: mergeItems(items), notes: allNotes, faults };
}
