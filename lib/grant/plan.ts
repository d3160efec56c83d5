// The files as the chosen items would leave them, and what the agent would then allow. Nothing is written here.

import { covers } from '../access/match.js';
import type { Access, GrantChange } from '../access/types.js';
import { wordAccess } from '../access/words.js';
import type { Agent } from '../agents/types.js';
import { UserError } from '../base/errors.js';
import { groupBy, unique } from '../base/lists.js';
import { abbreviateHome } from '../base/paths.js';
import { ownerOf, type Grant } from '../install/ledger-format.js';
import { readLedger } from '../install/ledger.js';
import { planEdit, type FileEdit } from '../install/settings-file.js';
import type { OwnedChange } from '../settings/undo.js';
import { cachesFile, cachesKey, EMPTY_CACHES_FILE } from '../tools/caches/granted.js';
import type { GrantItem } from './items.js';
import type { Proposal } from './proposal.js';
import { workplaceAt, type Workplace } from './workplace.js';

export const chosenFor = (workplace: Workplace, { items }: Proposal): Access[] =>
  items.flatMap(({ isChosen, lacks }) => (isChosen && lacks.get(workplace)) || []);

const isInSettings = ({ kind }: Access): boolean => kind !== 'cache';

export function grantOf(item: GrantItem, agent: Agent, { repository }: Proposal): Grant {
  const { id, kind, why, risks, lacks } = item;
  const accesses = [...lacks].flatMap(([workplace, own]) => (workplace.agent === agent ? own : []));
  const values = unique(accesses.flatMap(({ value }) => value ?? []));
  const isAsked = risks.length > 0;
  const grantedAt = new Date().toISOString();
  return { repository: repository?.commonDir ?? '', agent: agent.name, id, kind, values, why, grantedAt, isAsked };
}

function changesIn(workplace: Workplace, proposal: Proposal): (OwnedChange & { file: string })[] {
  const { agent, policy, situation } = workplace;
  const chosen = chosenFor(workplace, proposal);
  const key = cachesKey(situation.commonDir ?? '', agent.name);
  const changes: GrantChange[] = [
    ...(chosen.some(isInSettings) ? policy.changesFor(chosen.filter(isInSettings)) : []),
    ...chosen
      .filter((one) => !isInSettings(one))
      .map((access) => ({ file: cachesFile(), key, add: access.value ?? '', access })),
  ];
  // A setting that is carried over to another key still belongs to the items that it was granted for.
  function ownersOf({ access, copyOf, file }: GrantChange): string[] {
    const item = access && proposal.items.find(({ lacks }) => lacks.get(workplace)?.includes(access));
    if (item) return [ownerOf(grantOf(item, agent, proposal))];
    const added = copyOf && 'add' in copyOf ? copyOf.add : undefined;
    const edits = readLedger().settings.find(({ path }) => path === file)?.edits;
    return edits?.find((edit) => edit.key.join() === copyOf?.key.join() && edit.added === added)?.owners ?? [];
  }
  return changes.map(({ access, copyOf, ...change }) => ({
    ...change,
    owners: ownersOf({ ...change, access, copyOf }),
  }));
}

/** Throws if the edit would also activate settings that a sandbox may have written, or if another file overrides it. */
function requireOnlyWhatWasChosen(before: Workplace, after: Workplace, proposal: Proposal): void {
  const chosen = chosenFor(before, proposal).filter(isInSettings);
  const expected = [...before.policy.allowed, ...(before.policy.assumed ?? []), ...chosen];
  const extra = after.policy.allowed.find((one) => one.kind !== 'shut' && !covers(expected, one));
  const missing = chosen.find((one) => !covers(after.policy.allowed, one));
  const where = `${before.agent.title} gets nothing: in ${abbreviateHome(before.situation.project)}`;
  if (extra) {
    const cure = `Take ${extra.place ?? 'that'} out of its settings, or leave this item out`;
    throw new UserError(`${where} the grant would also switch on a setting for ${wordAccess(extra)}. ${cure}.`);
  }
  if (missing)
    throw new UserError(`${where} a stronger file of its settings overrules the grant of ${wordAccess(missing)}.`);
}

export interface GrantPlan {
  edits: FileEdit[];
  /** Each workplace as it would be then. */
  after: Workplace[];
}

/** It throws where a file cannot be used, or the result would not be what was chosen. */
export async function planFor(agent: Agent, proposal: Proposal): Promise<GrantPlan> {
  const workplaces = proposal.workplaces.filter((one) => one.agent === agent);
  const changes = workplaces.flatMap((workplace) => changesIn(workplace, proposal));
  const [edits, unsaved]: [FileEdit[], Map<string, string>] = [[], new Map()];
  for (const [file, own] of groupBy(changes, (change) => [change.file])) {
    const edit = await planEdit(file, own, file === cachesFile() ? EMPTY_CACHES_FILE : '');
    edits.push(edit);
    unsaved.set(file, edit.after ?? '');
  }
  const after: Workplace[] = [];
  for (const workplace of edits.length > 0 ? workplaces : []) {
    after.push(await workplaceAt(agent, { ...workplace.situation, unsaved }, workplace.choices));
    requireOnlyWhatWasChosen(workplace, after.at(-1) as Workplace, proposal);
  }
  return { edits, after };
}
