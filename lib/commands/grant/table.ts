// How a proposal, and what has been granted, are worded.

import { relative } from 'node:path';
import { RISKS, wordsFor } from '../../access/risks.js';
import { wordAccess } from '../../access/words.js';
import type { Agent } from '../../agents/types.js';
import { unique } from '../../base/lists.js';
import { abbreviateHome, isWithin, wrappersDir } from '../../base/paths.js';
import { indent, shortList, table } from '../../base/text.js';
import { exists } from '../../gate/look.js';
import { isCaches, placeInGit } from '../../grant/apply.js';
import type { GrantItem } from '../../grant/items.js';
import { OWN_FILES } from '../../grant/needs.js';
import { chosenFor, type GrantPlan } from '../../grant/plan.js';
import type { Proposal } from '../../grant/proposal.js';

const LEFT_OUT_LIMIT = 12;

/** One line for each host or folder. */
export function whatLines({ id, kind, values }: Pick<GrantItem, 'id' | 'kind' | 'values'>): string[] {
  if (id === OWN_FILES) return [`read ${OWN_FILES}`];
  return values.length > 0 ? values.map((value) => wordAccess({ kind, value })) : [wordAccess({ kind })];
}

/** A row whose first cell has several lines. */
export const tallRow = ([first = '', ...more]: readonly string[], ...cells: string[]): string[][] => [
  [first, ...cells],
  ...more.map((line) => [line]),
];

export const agentsOf = ({ lacks }: GrantItem): string =>
  unique([...lacks.keys()].map(({ agent }) => agent.title)).join(', ');

export const showFile = (path: string, worktree: string | undefined): string =>
  worktree !== undefined && isWithin(path, worktree) ? relative(worktree, path) : abbreviateHome(path);

function commandFor({ kind, values: [value], risks, lacks }: GrantItem): string {
  const canListHosts = kind === 'network' && [...lacks.keys()].some(({ policy }) => policy.trial);
  const words = risks.includes('shared-cache') ? '--shared-caches' : wordsFor({ kind, value });
  const options = [risks.includes('proxy') && '--hosts-only', risks.includes('every-project') && '--every-project'];
  return ['rw grant', words, ...options.filter(Boolean)].join(' ') + (canListHosts ? ', or --hosts-only' : '');
}

function leftOutLines(items: readonly GrantItem[]): string[] {
  const [declined, risky] = [true, false].map((was) => items.filter(({ wasDeclined }) => wasDeclined === was)) as [
    GrantItem[],
    GrantItem[],
  ];
  const rows = risky
    .slice(0, LEFT_OUT_LIMIT)
    .map((item) => [shortList(whatLines(item), 1), agentsOf(item), commandFor(item)]);
  const more = risky.length > rows.length ? [`and ${risky.length - rows.length} more: rw grant --choose`] : [];
  const names = declined.flatMap(whatLines).join(', ');
  return [
    ...(rows.length > 0
      ? ['Left out, as each weakens the sandbox. To ask for one:', ...indent([...table(rows), ...more])]
      : []),
    ...(names ? [`Left out, as you said no here or to an agent: ${names}. To change that: rw grant --choose`] : []),
  ];
}

/** The files that change, all that the sandbox may then do, and what else the user should know. */
function agentLines(agent: Agent, { edits, after: [here] }: GrantPlan, proposal: Proposal): string[] {
  const files = edits
    .filter(({ path }) => !isCaches(path))
    .map(({ path }) => showFile(path, proposal.repository?.worktree));
  if (files.length === 0) return [];
  const own = proposal.items.filter(({ id }) => id === OWN_FILES).flatMap(({ values }) => values);
  const allowed = (here?.policy.allowed ?? [])
    .filter(({ kind }) => kind !== 'shut' && kind !== 'project')
    .map((access) =>
      access.kind === 'read' && own.includes(access.value ?? '') ? `read ${OWN_FILES}` : wordAccess(access),
    );
  const remarks = proposal.workplaces
    .filter((workplace) => workplace.agent === agent)
    .flatMap((workplace) => workplace.policy.remarksOn?.(chosenFor(workplace, proposal)) ?? []);
  const policy = unique(allowed).join(', ') || 'the project alone';
  return [`${agent.title}, by ${files.join(', ')}, then has in all: ${policy}.`, ...indent(unique(remarks))];
}

async function gitLines(plans: Iterable<GrantPlan>, proposal: Proposal): Promise<string[]> {
  const found = await Promise.all([...plans].flatMap(({ edits }) => edits.map((edit) => placeInGit(edit, proposal))));
  const names = (isTracked: boolean): string =>
    unique(found.flatMap((place) => (place?.isTracked === isTracked ? place.name : []))).join(', ');
  return [
    ...(names(false) ? [`Kept out of git, by .git/info/exclude: ${names(false)}`] : []),
    ...(names(true) ? [`Do not commit the change to ${names(true)}, unless your whole team is to have it.`] : []),
  ];
}

function warningLines(chosen: readonly GrantItem[]): string[] {
  const risks = unique(chosen.flatMap((item) => item.risks));
  const having = (risk: GrantItem['risks'][number]): string[] =>
    chosen.filter((one) => one.risks.includes(risk)).flatMap(whatLines);
  const needs = exists(wrappersDir()) ? '' : " That takes rw's wrappers: run rw setup.";
  return [
    ...risks.map((risk) => `Warning: ${shortList(unique(having(risk)), 4)}. ${RISKS[risk]}`),
    ...(chosen.some(({ kind }) => kind === 'cache')
      ? [`Only sandboxed commands use a cache in the project, and git ignores it.${needs}`]
      : []),
  ];
}

/** Everything that a yes covers, in paragraphs. */
export async function proposalLines(
  proposal: Proposal,
  plans: ReadonlyMap<Agent, GrantPlan>,
  isBrief: boolean,
): Promise<string[]> {
  const { items, notes } = proposal;
  const chosen = items.filter(({ isChosen }) => isChosen);
  const rows = chosen.flatMap((item) => tallRow(whatLines(item), agentsOf(item), item.why));
  const paragraphs = [
    rows.length > 0 ? table([['WHAT', 'FOR', 'WHY'], ...rows]) : [],
    warningLines(chosen),
    [
      ...[...plans].flatMap(([agent, plan]) => agentLines(agent, plan, proposal)),
      ...(await gitLines(plans.values(), proposal)),
    ],
    [...leftOutLines(items.filter(({ isChosen }) => !isChosen)), ...notes],
  ];
  const hasMore = paragraphs.at(-1)?.length !== 0;
  if (isBrief && chosen.length > 0)
    return [
      ...paragraphs.slice(0, -1).flat(),
      ...(hasMore ? ['rw grant --dry-run shows what is left out, and why.'] : []),
    ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : []));
}
