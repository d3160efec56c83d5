// How a proposal, and what has been granted, are worded.

import { relative } from 'node:path';
import type { Access } from '../../agents/cures.js';
import { groupBy, unique } from '../../base/lists.js';
import { abbreviateHome, isWithin } from '../../base/paths.js';
import { indent, table } from '../../base/text.js';
import type { Draft } from '../../grant/draft.js';
import type { Item } from '../../grant/items.js';
import type { Proposal } from '../../grant/proposal.js';

const WHOLE: Partial<Record<Access['kind'], string>> = {
  network: 'the whole network',
  ports: 'every local port',
  git: 'write .git',
  project: "write the project's files",
};

/** One line for each host or folder. */
export function whatLines({ kind, values, unguarded }: Pick<Item, 'kind' | 'values' | 'unguarded'>): string[] {
  if (unguarded) return unguarded.map((path) => `shut ${abbreviateHome(path)}`);
  const whole = WHOLE[kind];
  if (whole) return [whole];
  return values.map((value) =>
    kind === 'host' ? value : `${kind === 'variable' ? 'set' : kind} ${abbreviateHome(value)}`,
  );
}

/** A row whose first cell has several lines. */
export const tallRow = ([first = '', ...more]: readonly string[], ...cells: string[]): string[][] => [
  [first, ...cells],
  ...more.map((line) => [line]),
];

export const UNFAMILIAR = 'Only files that an agent can write name this host. Accept it only if you know it.';
export const UNUSUAL =
  'It is no cache that rw knows, and the request comes from inside the sandbox. If anything outside runs or reads what is there, the agent is out of its sandbox.';
const CACHE_WARNING =
  'A writable cache holds code that you later run outside the sandbox. With c you can keep it in the project instead.';

export const agentsOf = ({ needs }: Item): string => [...needs.keys()].map(({ title }) => title).join(', ');

function rowsOf(item: Item): string[][] {
  const [first = '', ...more] = whatLines(item);
  const agents = agentsOf(item);
  return tallRow(
    [`${first}${item.isUnfamiliar && item.kind === 'host' ? ' (!)' : ''}`, ...more],
    agents,
    item.unguarded ? 'it has hooks or configuration, and is new since .git was opened' : item.why,
  );
}

function leftOutLines(items: readonly Item[]): string[] {
  const named = (own: readonly Item[]): string => own.flatMap(whatLines).join(', ');
  const unusual = items.filter(({ isUnusual, wasDeclined }) => isUnusual && !wasDeclined);
  const declined = items.filter((item) => !unusual.includes(item));
  return [
    ...(unusual.length > 0
      ? [`Left out unless you choose it, as it is no cache that rw knows: ${named(unusual)}.`]
      : []),
    ...(declined.length > 0
      ? [`Left out, as you said no here or to an agent: ${named(declined)}. To change that: rw grant --choose`]
      : []),
  ];
}

export const showFile = (path: string, worktree: string | undefined): string =>
  worktree !== undefined && isWithin(path, worktree) ? relative(worktree, path) : abbreviateHome(path);

/** For each agent, the files that change, and what else the user should know. */
function agentLines({ repairs, repository }: Proposal, drafts: readonly Draft[]): string[] {
  return [...groupBy(drafts, ({ agent }) => [agent])].flatMap(([agent, own]) => {
    const remarks = [
      ...repairs.flatMap((repair) => (repair.agent === agent ? repair.remarks : [])),
      ...own.flatMap(({ shares }) => shares.flatMap(({ grant }) => grant.remarks)),
    ];
    const files = own.map(({ path }) => showFile(path, repository?.worktree));
    return [`${agent.title}, in ${files.join(', ')}`, ...indent(unique(remarks))];
  });
}

/** Everything that a yes covers, in paragraphs. `onGit` says which files stay out of git. */
export function proposalLines(proposal: Proposal, drafts: readonly Draft[], onGit: readonly string[]): string[] {
  const { items, repairs, notes } = proposal;
  const chosen = items.filter(({ isChosen }) => isChosen);
  const rows = [
    ...repairs.map(({ file, agent, problem }) => [`mend ${abbreviateHome(file)}`, agent.title, problem]),
    ...chosen.flatMap(rowsOf),
  ];
  const hasCache = chosen.some(({ kind, isUnusual }) => kind === 'write' && !isUnusual);
  const warnings = [
    ...(chosen.some(({ isUnfamiliar }) => isUnfamiliar) ? [`(!) ${UNFAMILIAR}`] : []),
    ...(hasCache ? [CACHE_WARNING] : []),
    ...chosen.filter(({ isUnusual }) => isUnusual).map((item) => `Warning: ${whatLines(item).join(', ')}. ${UNUSUAL}`),
  ];
  const paragraphs = [
    rows.length > 0 ? table([['WHAT', 'FOR', 'WHY'], ...rows]) : [],
    warnings,
    [...agentLines(proposal, drafts), ...onGit],
    [...leftOutLines(items.filter(({ isChosen }) => !isChosen)), ...notes],
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : []));
}
