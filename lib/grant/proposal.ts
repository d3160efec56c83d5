// What the repository's agents lack, as items that the user can take or leave.

import { isAbsolute, join } from 'node:path';
import { AGENTS, findAgent } from '../agents/index.js';
import type { Access, Cures, Grant, GrantNeed as Need, Repair } from '../agents/cures.js';
import type { Agent, Situation } from '../agents/types.js';
import { groupBy, unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { exists } from '../gate/look.js';
import { allWorktrees, type Repository } from '../git/repository.js';
import { agentsOnMachine } from '../install/find-agents.js';
import { situationAt } from '../probe/situation.js';
import { readDenials } from '../queue/denials.js';
import { hostId, readDeclined } from './declined.js';
import { readGrantedFiles } from './store.js';
import { denialWishes, projectWishes, withEarlier, type Cache, type ProjectWishes, type Wish } from './wishes.js';

/** An agent in one worktree. */
export interface Workplace {
  agent: Agent;
  situation: Situation;
  cures: Cures;
  readCures(): Promise<Cures>;
  grantFor(needs: readonly Need[]): Grant;
}

export interface Item {
  id: string;
  kind: Access['kind'];
  values: string[];
  why: string;
  /** For each agent that lacks it, what it is for. */
  needs: Map<Agent, Need[]>;
  lackingIn: Workplace[];
  cache?: Cache;
  isUnfamiliar: boolean;
  isUnusual: boolean;
  wasDeclined: boolean;
  isChosen: boolean;
}

type AgentRepair = Repair & { agent: Agent };

export interface Proposal {
  /** Outside one, only the user's own files are proposed for. */
  repository: Repository | undefined;
  workplaces: Workplace[];
  items: Item[];
  repairs: AgentRepair[];
  /** For each agent, the names of what the project needs and its settings can give. */
  wanted: Map<Agent, string[]>;
  /** What is not proposed, and why. */
  notes: string[];
  /** Denials are recorded, and none says whose sandbox it was. */
  hasNamelessDenials: boolean;
}

export interface ProposalOptions {
  agent?: Agent;
  hostsOnly?: boolean;
  /** Leaves out the recorded denials, which are no lack of the project's: a queued push is one. */
  ignoresDenials?: boolean;
  repairsOnly?: boolean;
}

/** What a workplace lacks for one wish. */
interface Lack extends Wish {
  workplace: Workplace;
  access: Access;
}

export const hasAnything = ({ items, repairs }: Proposal): boolean =>
  repairs.length > 0 || items.some(({ isChosen }) => isChosen);

function idOf({ access: { kind, value }, cache, id }: Lack): string {
  if (kind === 'host') return hostId(value ?? '');
  if (kind === 'write' && cache) return `cache ${cache.why}`;
  return (kind === 'write' || kind === 'variable') && id ? id : [kind, value].filter(Boolean).join(' ');
}

function itemOf(id: string, lacks: Lack[], granted: readonly string[], declined: readonly string[]): Item {
  const [{ access, cache, why }] = lacks as [Lack];
  const isUnusual = lacks.every((lack) => lack.access.isUnusual);
  const wasDeclined = declined.includes(id);
  // A switch opens more than was needed, so its line says what was.
  const reasons = lacks.map((lack) => `${nameOf(lack)}${lack.isUnfamiliar ? ' (!)' : ''}`);
  const byAgent = groupBy(lacks, ({ workplace }) => [workplace.agent]);
  return {
    id,
    kind: access.kind,
    values: unique(lacks.flatMap((lack) => lack.access.value ?? [])),
    why: access.kind === 'network' ? `for ${shortList(unique(reasons), 3)}` : why,
    needs: new Map([...byAgent].map(([agent, own]) => [agent, unique(own.map(({ need }) => need))])),
    lackingIn: unique(lacks.map(({ workplace }) => workplace)),
    cache: access.kind === 'write' ? cache : undefined,
    isUnfamiliar: lacks.some((lack) => lack.isUnfamiliar),
    isUnusual,
    wasDeclined,
    isChosen: !wasDeclined && (!isUnusual || granted.includes(id)),
  };
}

function nameOf({ need: { capability, resource }, cache }: Wish): string {
  if (cache) return cache.why;
  if (capability === 'git-write' && resource === null) return '.git';
  if (capability === 'listen') return 'a local port';
  if (capability === 'network') return resource ?? 'the network';
  return [capability, resource && abbreviateHome(resource)].filter(Boolean).join(' ');
}

/** One line for each reason, and one for what the user must do by hand. */
function notesOn({ title }: Agent, { file, changes, steps, refusals }: Grant, wishes: readonly Wish[]): string[] {
  const refused = groupBy(wishes, ({ need }) => [refusals.get(need) ?? []].flat());
  return [
    ...(changes.length === 0 && steps.length > 0
      ? [`${title}: in ${abbreviateHome(file)}, ${unique(steps).join('; ')}.`]
      : []),
    ...[...refused].map(([why, own]) => `Not proposed for ${title}: ${shortList(unique(own.map(nameOf)), 8)}: ${why}.`),
  ];
}

/** `isAhead`: the agent has not been denied anything here, and may never have been started here. */
function workplacesOf(
  agent: Agent,
  folders: readonly string[],
  isAhead: boolean,
  hostsOnly: boolean,
): Promise<Workplace[]> {
  return Promise.all(
    folders.map(async (folder): Promise<Workplace> => {
      const situation = situationAt(folder);
      async function readCures(): Promise<Cures> {
        const now = await agent.cures(situation);
        return isAhead && situation.commonDir && now.onceTrusted ? now.onceTrusted() : now;
      }
      const cures = await readCures();
      return { agent, situation, cures, readCures, grantFor: (needs) => cures.forGood(needs, { hostsOnly }) };
    }),
  );
}

function lacksIn(workplace: Workplace, wishes: readonly Wish[], declined: readonly string[]): Lack[] {
  const { changes, opens, file } = workplace.grantFor(wishes.map(({ need }) => need));
  if (changes.length === 0 || (!workplace.situation.commonDir && !isAbsolute(file))) return [];
  return wishes.flatMap((wish) => {
    const access = opens.get(wish.need);
    // The whole network must not be opened for a host that the user has said no to.
    const isRefused = access?.kind === 'network' && declined.includes(hostId(wish.need.resource ?? ''));
    return access && !isRefused ? { ...wish, workplace, access } : [];
  });
}

const isAboutFiles = ({ kind }: Item): boolean => !['host', 'network', 'ports'].includes(kind);

export async function propose(repository: Repository | undefined, options: ProposalOptions = {}): Promise<Proposal> {
  const { agent: named } = options;
  const commonDir = repository?.commonDir ?? '';
  const folders = repository ? allWorktrees(repository).map(({ worktree }) => worktree) : [process.cwd()];
  const [stored, declined] = [readGrantedFiles(), readDeclined(commonDir)];
  const denials = repository ? readDenials(repository) : [];
  const hasNamelessDenials = !named && denials.length > 0 && denials.every(({ agent }) => !findAgent(agent));
  const proposal: Proposal = {
    repository,
    workplaces: [],
    items: [],
    repairs: [],
    wanted: new Map(),
    notes: [],
    hasNamelessDenials,
  };
  const [lacks, grantedIds]: [Lack[], string[]] = [[], []];
  let project: ProjectWishes | undefined;

  for (const agent of named ? [named] : AGENTS) {
    const own = denials.filter((denial) => denial.agent === agent.name || (named && denial.agent === 'unknown'));
    const granted = stored
      .filter((file) => file.agent === agent.name)
      .flatMap(({ items }) => items.filter((item) => item.repository === commonDir));
    const isAhead = !named && own.length === 0;
    const isAbsent = !agentsOnMachine().includes(agent) && !exists(join(folders[0] ?? '', agent.signs[0] ?? ''));
    if (isAhead && granted.length === 0 && isAbsent) continue;
    const hostsOnly = Boolean(options.hostsOnly) || granted.some(({ kind }) => kind === 'host');
    const workplaces = await workplacesOf(agent, folders, isAhead, hostsOnly);
    const [here] = workplaces as [Workplace];
    proposal.workplaces.push(...workplaces);
    for (const repair of workplaces.flatMap(({ cures }) => cures.repairs ?? []))
      if (!proposal.repairs.some(({ file }) => file === repair.file)) proposal.repairs.push({ ...repair, agent });
    if (options.repairsOnly) continue;
    if (isAhead && here.cures.isOff) {
      proposal.notes.push(
        `${agent.title}: its settings have no sandbox on. If it gets one elsewhere: rw grant --agent ${agent.name}`,
      );
      continue;
    }

    project ??= await projectWishes(repository);
    const denied = options.ignoresDenials ? [] : await denialWishes(agent, own, project.remotes);
    const wishes = withEarlier([...project.wishes, ...(here.cures.foreseen ?? []), ...denied], granted);
    const grant = here.grantFor(wishes.map(({ need }) => need));
    const isByHand = grant.changes.length === 0 && grant.steps.length > 0;
    proposal.notes.push(...notesOn(agent, grant, wishes));
    proposal.wanted.set(
      agent,
      isByHand ? [] : unique(wishes.filter(({ need }) => !grant.refusals.has(need)).map(nameOf)),
    );
    lacks.push(...workplaces.flatMap((workplace) => lacksIn(workplace, wishes, declined)));
    grantedIds.push(...granted.map(({ id }) => id));
  }

  proposal.items = [...groupBy(lacks, (lack) => [idOf(lack)])]
    .map(([id, own]) => itemOf(id, own, grantedIds, declined))
    .sort((one, other) => Number(isAboutFiles(one)) - Number(isAboutFiles(other)));
  proposal.notes.unshift(...(project?.notes ?? []));
  return proposal;
}

/** Adds the variables that move this cache into the project, for each agent whose settings can hold them. */
export function inProjectInsteadOf({ cache, needs, lackingIn }: Item, proposal: Proposal): void {
  const { why = '', inProject = '', variables } = cache ?? {};
  const need: Need = { capability: 'write', resource: why, variables };
  const able = variables ? lackingIn.filter((workplace) => workplace.grantFor([need]).opens.has(need)) : [];
  const lacks = able.map((workplace): Lack => {
    const access = workplace.grantFor([need]).opens.get(need) as Access;
    return { need, why: `keeps ${why} in the project`, workplace, access };
  });
  const id = `variable ${why}`;
  proposal.items = proposal.items.filter((item) => item.id !== id);
  if (lacks.length > 0) proposal.items.push(itemOf(id, lacks, [], []));
  for (const agent of needs.keys()) {
    if (!able.some((workplace) => workplace.agent === agent))
      proposal.notes.push(
        `${agent.title} has no setting for a variable here. rw tells it, once it is denied: ${inProject}.`,
      );
  }
}
