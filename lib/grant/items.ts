// The lines of a proposal. Each is one thing that would be opened, for all the agents that lack it.

import { covers, inForce } from '../access/match.js';
import { narrowest } from '../access/narrowest.js';
import type { Risk } from '../access/risks.js';
import type { Access } from '../access/types.js';
import { agentHomes } from '../agents/index.js';
import { groupBy, unique } from '../base/lists.js';
import { isWithin } from '../base/paths.js';
import { shortList } from '../base/text.js';
import { hostId } from './declined.js';
import { nameOf, type GrantNeed } from './needs.js';
import { cachesKeptIn, type Workplace } from './workplace.js';

export interface GrantItem {
  id: string;
  kind: Access['kind'];
  values: string[];
  why: string;
  /** A y alone grants only an item that has none. */
  risks: Risk[];
  /** What each workplace lacks of it. */
  lacks: Map<Workplace, Access[]>;
  wasDeclined: boolean;
  isChosen: boolean;
}

/** What the user has asked for beyond the default, and the ids of what they have said no to. */
export interface Asked {
  risks: readonly Risk[];
  declined: readonly string[];
}

const judged = new WeakMap<GrantNeed, Access | string>();

/**
 * What would be opened for a need, for one agent in one worktree. A string says why it gets nothing. Its folder is judged once, so a link that is
 * swapped meanwhile cannot make two worktrees differ.
 */
export function outcomeOf(
  { policy }: Workplace,
  grantNeed: GrantNeed,
  all: readonly GrantNeed[],
): Access | string | undefined {
  const least = judged.get(grantNeed) ?? narrowest(grantNeed, agentHomes());
  judged.set(grantNeed, least);
  const access = policy.opens(least, grantNeed, all);
  return typeof access === 'object' && access.kind === 'host' && !access.value ? undefined : access;
}

function risksOf({ kind }: Access, grantNeed: GrantNeed): Risk[] {
  if (kind === 'git' || kind === 'network' || kind === 'ports' || kind === 'project') return [kind];
  if ((kind === 'read' || kind === 'write') && !grantNeed.isKnown) return [kind];
  return grantNeed.risk && kind !== 'cache' ? [grantNeed.risk] : [];
}

function idOf({ kind, value = '' }: Access, { id }: GrantNeed): string {
  if (kind === 'host') return hostId(value);
  if (kind === 'cache') return `in the project: ${value}`;
  return id ?? `${kind} ${value}`.trim();
}

/** An item for one workplace and one need. */
function itemFor(workplace: Workplace, access: Access, grantNeed: GrantNeed, asked: Asked): GrantItem {
  const [id, risks] = [idOf(access, grantNeed), risksOf(access, grantNeed)];
  // To name a host is not to ask for every host.
  const isNamed = grantNeed.isAsked && (access.kind !== 'network' || grantNeed.resource === null);
  const isAsked = isNamed === true || (risks.length > 0 && risks.every((risk) => asked.risks.includes(risk)));
  const wasDeclined = !isAsked && asked.declined.includes(id);
  const { policy } = workplace;
  const besides: Risk[] = [
    ...(access.kind === 'host' && policy.mayFallOpen && workplace.choices.hostsOnly ? ['proxy' as const] : []),
    ...(access.kind !== 'cache' && policy.servesEveryProject?.(access) ? ['every-project' as const] : []),
  ];
  return {
    ...{ id, kind: access.kind, values: access.value === undefined ? [] : [access.value], wasDeclined },
    why: access.kind === 'network' && grantNeed.resource !== null ? nameOf(grantNeed) : grantNeed.why,
    risks: [...risks, ...besides],
    lacks: new Map([[workplace, [access]]]),
    isChosen: isAsked || (risks.length === 0 && !wasDeclined),
  };
}

/** In place of a shared cache, one in the project. An agent that reaches no host has no use for downloads. */
function cacheInProject(workplace: Workplace, { cache, isDenied }: GrantNeed, asked: Asked): Access[] {
  const isOfUse = cache && (isDenied ?? cache.isForBuilds ?? !workplace.policy.isOffline);
  const access: Access = { kind: 'cache', value: cache?.name };
  return isOfUse && !asked.risks.includes('shared-cache') && !covers(cachesKeptIn(workplace), access) ? [access] : [];
}

export function itemsIn(workplace: Workplace, grantNeeds: readonly GrantNeed[], asked: Asked): GrantItem[] {
  const { policy } = workplace;
  const allowed = inForce(policy.allowed);
  const items = grantNeeds.flatMap((grantNeed) => {
    const access = outcomeOf(workplace, grantNeed, grantNeeds);
    if (typeof access === 'object' && covers(allowed, access)) return [];
    const lacking = typeof access === 'object' && !policy.isByHand ? [access] : [];
    const instead = grantNeed.isAsked || policy.isByHand ? [] : cacheInProject(workplace, grantNeed, asked);
    return [...instead, ...lacking].map((one) => itemFor(workplace, one, grantNeed, asked));
  });
  const chosen = items.filter(({ isChosen }) => isChosen);
  const isInAnother = ({ id, kind, values: [value = ''], isChosen }: GrantItem): boolean =>
    chosen.some((other) => {
      if (other.kind !== kind || other.values[0] === undefined) return !isChosen && other.id === id;
      return other.values[0] === value ? !isChosen : isWithin(value, other.values[0]);
    });
  return items.filter((item) => !isInAnother(item));
}

/** An open git directory has got hooks or configuration since rw opened it. */
export function itemToShut(workplace: Workplace): GrantItem[] {
  const { unguarded: values = [] } = workplace.policy;
  const lacks = new Map([[workplace, values.map((value): Access => ({ kind: 'shut', value }))]]);
  const why = 'it has hooks or configuration, and is new since .git was opened';
  const item: GrantItem = {
    id: 'git',
    kind: 'shut',
    values,
    why,
    risks: [],
    lacks,
    wasDeclined: false,
    isChosen: true,
  };
  return values.length > 0 ? [item] : [];
}

function merged(same: GrantItem[]): GrantItem {
  const [first] = same as [GrantItem];
  const lacks = groupBy(
    same.flatMap((item) => [...item.lacks]),
    ([workplace]) => [workplace],
  );
  const distinct = (accesses: Access[]): Access[] => [...new Map(accesses.map((one) => [one.value, one])).values()];
  const isForHosts = first.kind === 'network' && !first.isChosen;
  return {
    ...first,
    values: unique(same.flatMap(({ values }) => values)),
    why: isForHosts ? `for ${shortList(unique(same.map(({ why }) => why)), 3)}` : first.why,
    lacks: new Map([...lacks].map(([workplace, own]) => [workplace, distinct(own.flatMap(([, one]) => one))])),
  };
}

const isAboutFiles = ({ kind }: GrantItem): boolean => !['host', 'network', 'ports'].includes(kind);

export const mergeItems = (items: readonly GrantItem[]): GrantItem[] =>
  [...groupBy(items, ({ id, kind, isChosen, risks }) => [[id, kind, isChosen, ...risks].join('\n')]).values()]
    .map(merged)
    .sort((one, other) => Number(isAboutFiles(one)) - Number(isAboutFiles(other)));
