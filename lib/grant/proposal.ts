// What the repository's agents lack, as items that the user can take or leave.

import { join } from 'node:path';
import type { Repair } from '../agents/cures.js';
import { AGENTS, findAgent } from '../agents/index.js';
import type { Agent } from '../agents/types.js';
import { exists } from '../gate/look.js';
import { allWorktrees, type Repository } from '../git/repository.js';
import { agentsOnMachine } from '../install/find-agents.js';
import { readDenials, type DenialRecord } from '../queue/denials.js';
import { readDeclined } from './declined.js';
import { itemsOf, lacksIn, type Item, type Lack } from './items.js';
import { notesOn, type Outlook } from './notes.js';
import { readGrantedFiles, type GrantedItem } from './store.js';
import { denialWishes, projectWishes, withEarlier } from './wishes.js';
import { workplaceAt, type Workplace } from './workplace.js';

export interface Proposal {
  /** Outside one, only the user's own files are proposed for. */
  repository: Repository | undefined;
  workplaces: Workplace[];
  outlooks: Outlook[];
  items: Item[];
  repairs: (Repair & { agent: Agent })[];
  /** What is not proposed, and why. */
  notes: string[];
}

interface Options {
  agent?: Agent;
  hostsOnly?: boolean;
  /** Leaves out the recorded denials, which are no lack of the project's: a queued push is one. */
  ignoresDenials?: boolean;
  repairsOnly?: boolean;
}

/** An agent that the user has, and its past in this repository. */
interface Candidate {
  agent: Agent;
  denials: DenialRecord[];
  granted: GrantedItem[];
  /** This worktree first. */
  workplaces: [Workplace, ...Workplace[]];
  isOff: boolean;
}

export const hasAnything = ({ items, repairs }: Proposal): boolean =>
  repairs.length > 0 || items.some(({ isChosen }) => isChosen);

export function hasOnlyNamelessDenials(repository: Repository): boolean {
  const denials = readDenials(repository);
  return denials.length > 0 && denials.every(({ agent }) => !findAgent(agent));
}

async function findCandidates(repository: Repository | undefined, options: Options): Promise<Candidate[]> {
  const { agent: named } = options;
  const folders = repository ? allWorktrees(repository).map(({ worktree }) => worktree) : [process.cwd()];
  const [recorded, stored, onMachine] = [
    repository ? readDenials(repository) : [],
    readGrantedFiles(),
    agentsOnMachine(),
  ];
  const candidates: Candidate[] = [];
  for (const agent of named ? [named] : AGENTS) {
    const denials = recorded.filter((denial) => denial.agent === agent.name || (named && denial.agent === 'unknown'));
    const granted = stored
      .filter((file) => file.agent === agent.name)
      .flatMap(({ items }) => items.filter((item) => item.repository === (repository?.commonDir ?? '')));
    const isAhead = !named && denials.length === 0;
    const isPresent = onMachine.includes(agent) || exists(join(folders[0] ?? '', agent.signs[0] ?? ''));
    if (isAhead && granted.length === 0 && !isPresent) continue;
    const hostsOnly = Boolean(options.hostsOnly) || granted.some(({ kind }) => kind === 'host');
    const workplaces = (await Promise.all(
      folders.map((folder) => workplaceAt(agent, folder, { isAhead, hostsOnly })),
    )) as Candidate['workplaces'];
    candidates.push({ agent, denials, granted, workplaces, isOff: isAhead && Boolean(workplaces[0].cures.isOff) });
  }
  return candidates;
}

export async function propose(repository: Repository | undefined, options: Options = {}): Promise<Proposal> {
  const candidates = await findCandidates(repository, options);
  const workplaces = candidates.flatMap((candidate) => candidate.workplaces);
  const repairs = workplaces.flatMap(({ agent, cures }) => cures.repairs?.map((one) => ({ ...one, agent })) ?? []);
  const sandboxed = options.repairsOnly ? [] : candidates.filter(({ isOff }) => !isOff);
  const project = await projectWishes(sandboxed.length > 0 ? repository : undefined);

  const [outlooks, lacks]: [Outlook[], Lack[]] = [[], []];
  for (const { agent, denials, granted, workplaces: own } of sandboxed) {
    const [here] = own;
    const denied = options.ignoresDenials ? [] : await denialWishes(agent, denials, project.remotes);
    const wishes = withEarlier([...project.wishes, ...(here.cures.foreseen ?? []), ...denied], granted);
    outlooks.push({ agent, wishes, grant: here.grantFor(wishes.map(({ need }) => need)) });
    lacks.push(...own.flatMap((workplace) => lacksIn(workplace, wishes)));
  }

  const unsandboxed = candidates
    .filter(({ isOff }) => isOff && !options.repairsOnly)
    .map(
      ({ agent }) =>
        `${agent.title}'s settings have no sandbox on. If it has one anyway: rw grant --agent ${agent.name}`,
    );
  return {
    repository,
    workplaces,
    outlooks,
    items: itemsOf(lacks, {
      granted: candidates.flatMap(({ granted }) => granted.map(({ id }) => id)),
      declined: readDeclined(repository?.commonDir ?? ''),
    }),
    repairs: [...new Map(repairs.map((repair) => [repair.file, repair])).values()],
    notes: [...project.notes, ...unsandboxed, ...notesOn(outlooks)],
  };
}
