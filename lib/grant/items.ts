// The lines of a proposal. Each is one thing that would be opened, for all the agents that lack it.

import { isAbsolute } from 'node:path';
import type { Access, GrantNeed } from '../agents/cures.js';
import type { Agent } from '../agents/types.js';
import { groupBy, unique } from '../base/lists.js';
import { shortList } from '../base/text.js';
import { hostId } from './declined.js';
import { nameOf, type Cache, type Wish } from './wishes.js';
import type { Workplace } from './workplace.js';

export interface Item {
  id: string;
  kind: Access['kind'];
  values: string[];
  why: string;
  /** For each agent that lacks it, what it is for. */
  needs: Map<Agent, GrantNeed[]>;
  lackingIn: Workplace[];
  cache?: Cache;
  /** Set where the item opens nothing more, and only shuts these. */
  unguarded?: string[];
  isUnfamiliar: boolean;
  isUnusual: boolean;
  wasDeclined: boolean;
  isChosen: boolean;
}

/** What a workplace lacks for one wish. */
export interface Lack extends Wish {
  workplace: Workplace;
  access: Access;
}

/** The ids of the items that the user has said yes and no to before. */
interface Earlier {
  granted: readonly string[];
  declined: readonly string[];
}

export function lacksIn(workplace: Workplace, wishes: readonly Wish[]): Lack[] {
  const { changes, opens, file } = workplace.grantFor(wishes.map(({ need }) => need));
  if (changes.length === 0 || (!workplace.situation.commonDir && !isAbsolute(file))) return [];
  return wishes.flatMap((wish) => {
    const access = opens.get(wish.need);
    return access ? { ...wish, workplace, access } : [];
  });
}

function idOf({ access: { kind, value }, need, cache, id }: Lack): string {
  if (kind === 'host') return hostId(value ?? '');
  if (kind === 'write' && cache) return `cache ${cache.why}`;
  return id && (need.isKnown ?? need.variables) ? id : [kind, value].filter(Boolean).join(' ');
}

function itemOf(id: string, lacks: Lack[], { granted, declined }: Earlier): Item {
  const [{ access, cache, why }] = lacks as [Lack];
  const isUnusual = lacks.every((lack) => lack.access.isUnusual);
  const wasDeclined = declined.includes(id);
  // A switch opens more than was needed, so its line says what was.
  const unfamiliar = unique(lacks.filter((lack) => lack.isUnfamiliar).map((lack) => `${nameOf(lack)} (!)`));
  const reasons = [...unfamiliar, ...lacks.filter((lack) => !lack.isUnfamiliar).map(nameOf)];
  const unguarded = lacks.every((lack) => lack.access.unguarded)
    ? unique(lacks.flatMap((lack) => lack.access.unguarded ?? []))
    : undefined;
  const byAgent = groupBy(lacks, ({ workplace }) => [workplace.agent]);
  return {
    id,
    kind: access.kind,
    values: unique(lacks.flatMap((lack) => lack.access.value ?? [])),
    why: access.kind === 'network' ? `for ${shortList(unique(reasons), Math.max(3, unfamiliar.length))}` : why,
    needs: new Map([...byAgent].map(([agent, own]) => [agent, unique(own.map(({ need }) => need))])),
    lackingIn: unique(lacks.map(({ workplace }) => workplace)),
    cache: access.kind === 'write' ? cache : undefined,
    unguarded,
    isUnfamiliar: lacks.some((lack) => lack.isUnfamiliar),
    isUnusual,
    wasDeclined,
    isChosen: !wasDeclined && (!isUnusual || granted.includes(id)),
  };
}

const isAboutFiles = ({ kind }: Item): boolean => !['host', 'network', 'ports'].includes(kind);

export function itemsOf(lacks: readonly Lack[], earlier: Earlier): Item[] {
  // The whole network is not opened for a host that the user has said no to. With nothing else to open it for, it is left out.
  const isRefused = ({ access, need }: Lack): boolean =>
    access.kind === 'network' && earlier.declined.includes(hostId(need.resource ?? ''));
  return [...groupBy(lacks, (lack) => [idOf(lack)])]
    .map(([id, own]) => {
      const wanted = own.filter((lack) => !isRefused(lack));
      return wanted.length > 0 ? itemOf(id, wanted, earlier) : itemOf(id, own, { ...earlier, declined: [id] });
    })
    .sort((one, other) => Number(isAboutFiles(one)) - Number(isAboutFiles(other)));
}

/** The variables that move this cache into the project, for the agents whose settings can hold them. */
export function inProjectInsteadOf({ cache, lackingIn }: Item): Item | undefined {
  if (!cache?.variables) return undefined;
  const { why, variables } = cache;
  const wish: Wish = { need: { capability: 'write', resource: why, variables }, why: `keeps ${why} in the project` };
  const lacks = lackingIn.flatMap((workplace) => lacksIn(workplace, [wish]));
  return lacks.length > 0 ? itemOf(`variable ${why}`, lacks, { granted: [], declined: [] }) : undefined;
}
