// The files as the chosen items would leave them. Nothing is written here.

import { isAbsolute, join } from 'node:path';
import { changeSettings, type SettingChange } from '../agents/settings-text.js';
import type { Grant, GrantChange, Repair } from '../agents/cures.js';
import type { Need } from '../agents/needs.js';
import type { Agent } from '../agents/types.js';
import { groupBy, unique } from '../base/lists.js';
import { isWithin } from '../base/paths.js';
import { noteChanges, originalOf, seal, type OwnedChange } from './edits.js';
import type { Item } from './items.js';
import type { Proposal } from './proposal.js';
import { missingFolders, readSettingsText } from './settings-file.js';
import { ownerOf, readGrantedFiles, type GrantedFile, type GrantedItem } from './store.js';
import type { Workplace } from './workplace.js';

/** What one workplace is granted in one file. */
export interface Share {
  workplace: Workplace;
  grant: Grant;
  itemOf: Map<Need, Item>;
}

export interface Draft {
  path: string;
  agent: Agent;
  shares: Share[];
  /** Undefined where there is no such file yet. */
  before: string | undefined;
  after: string;
  changes: SettingChange[];
  earlier: GrantedFile | undefined;
  record: GrantedFile | undefined;
}

function shareOf(workplace: Workplace, items: readonly Item[]): Share {
  const itemOf = new Map(
    items
      .filter(({ isChosen }) => isChosen)
      .flatMap((item) => (item.needs.get(workplace.agent) ?? []).map((need) => [need, item] as const)),
  );
  return { workplace, grant: workplace.grantFor([...itemOf.keys()]), itemOf };
}

const pathOf = ({ workplace, grant: { file } }: Share): string =>
  isAbsolute(file) ? file : join(workplace.situation.project, file);

function withItems(record: GrantedFile, shares: readonly Share[], repository: string): GrantedFile {
  const items = unique(
    shares.flatMap(({ grant, itemOf }) => [...grant.opens.keys()].flatMap((need) => itemOf.get(need) ?? [])),
  );
  const added = items.map(({ id, kind, values, why, needs }): GrantedItem => {
    const old = record.items.find((item) => item.repository === repository && item.id === id);
    const all = [...(old?.needs ?? []), ...([...needs].find(([{ name }]) => name === record.agent)?.[1] ?? [])];
    return {
      repository,
      id,
      kind,
      values: unique([...(old?.values ?? []), ...values]),
      why,
      grantedAt: new Date().toISOString(),
      needs: [...new Map(all.map((need) => [`${need.capability} ${need.resource}`, need])).values()],
    };
  });
  const kept = record.items.filter((item) => !added.some((one) => ownerOf(one) === ownerOf(item)));
  return { ...record, items: [...kept, ...added] };
}

/** A setting that is carried over to another place still belongs to the items that it was granted for. */
function ownersOf({ need, copyOf }: GrantChange, { itemOf }: Share, record: GrantedFile, repository: string): string[] {
  const item = need && itemOf.get(need);
  if (item) return [ownerOf({ repository, id: item.id })];
  const added = copyOf && 'add' in copyOf ? copyOf.add : undefined;
  return record.edits.find((edit) => edit.key.join() === copyOf?.key.join() && edit.added === added)?.owners ?? [];
}

/** A repair is no grant, and is never taken back: it goes into the text that an undo returns to. */
async function draftFile(
  path: string,
  agent: Agent,
  shares: Share[],
  repair: Repair | undefined,
  repository: string,
): Promise<Draft> {
  const before = readSettingsText(path);
  const earlier = readGrantedFiles().find((file) => file.path === path);
  const mend = (text: string): Promise<string> => changeSettings(path, text, repair?.changes ?? []);
  const text = await mend(before ?? '');
  const original = earlier && before !== undefined ? await mend(await originalOf(earlier, before)) : text;
  const created = before === undefined ? missingFolders(path) : null;
  const { project: top = '', gitDir, commonDir } = shares[0]?.workplace.situation ?? {};
  const worktree = gitDir && gitDir !== commonDir && isWithin(path, top) ? { gitDir, top } : undefined;
  const fresh = { path, agent: agent.name, worktree, created, items: [], edits: [], made: [], sha256: '', splices: [] };
  const start = before === undefined ? fresh : (earlier ?? fresh);
  const changes = shares.flatMap((share) =>
    share.grant.changes.map(({ need, copyOf, ...change }): OwnedChange => {
      return { ...change, owners: ownersOf({ ...change, need, copyOf }, share, start, repository) };
    }),
  );
  const after = await changeSettings(path, text, changes);
  const record = withItems(await noteChanges(start, text, changes), shares, repository);
  return {
    path,
    agent,
    shares,
    before,
    after,
    changes: [...(repair?.changes ?? []), ...changes],
    earlier,
    record: record.items.length > 0 ? seal(record, after, original) : undefined,
  };
}

/** A file that cannot be used is one problem, and the others are still drafted. */
export async function draftAll(proposal: Proposal): Promise<{ drafts: Draft[]; problems: unknown[] }> {
  const { repository, workplaces, items, repairs } = proposal;
  const shares = groupBy(
    workplaces.map((workplace) => shareOf(workplace, items)).filter(({ grant }) => grant.changes.length > 0),
    (share) => [pathOf(share)],
  );
  const [drafts, problems]: [Draft[], unknown[]] = [[], []];
  for (const path of unique([...repairs.map(({ file }) => file), ...shares.keys()])) {
    const [own = [], repair] = [shares.get(path), repairs.find(({ file }) => file === path)];
    const agent = repair?.agent ?? (own as [Share])[0].workplace.agent;
    await draftFile(path, agent, own, repair, repository?.commonDir ?? '').then(
      (draft) => drafts.push(draft),
      (error: unknown) => problems.push(error),
    );
  }
  return { drafts, problems };
}
