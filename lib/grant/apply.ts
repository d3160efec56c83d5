// Writing what the user said yes to.

import { relative } from 'node:path';
import type { Agent } from '../agents/types.js';
import { errorMessage } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { abbreviateHome, lineage, wrappersDir } from '../base/paths.js';
import { exists, realPath } from '../gate/look.js';
import { makeFolder, removeIfEmpty } from '../gate/write.js';
import { findRepository, type Repository } from '../git/repository.js';
import { isTracked } from '../install/committed.js';
import { excludeFromGit, excludeFromPackage } from '../install/exclude.js';
import { ownerOf, type Grant } from '../install/ledger-format.js';
import { readLedger } from '../install/ledger.js';
import { installWrappers } from '../install/runtime.js';
import { readSettingsText, saveRecord, saveText, writeEdit, type FileEdit } from '../install/settings-file.js';
import { undoChanges } from '../install/undo.js';
import { ownersOf } from '../settings/undo.js';
import { cachesFile } from '../tools/caches/granted.js';
import { chosenFor, grantOf, planFor, type GrantPlan } from './plan.js';
import type { Proposal } from './proposal.js';
import { tryOut, type Outcome } from './trial.js';

export const isCaches = (path: string): boolean => path === realPath(cachesFile());

interface Place {
  repository: Repository;
  name: string;
  isTracked: boolean;
}

/** A grant is one person's choice, and must not reach the team by the next `git add -A`. */
export async function placeInGit({ path }: FileEdit, proposal: Proposal): Promise<Place | undefined> {
  const repository = findRepository(path);
  if (!repository || repository.commonDir !== proposal.repository?.commonDir) return undefined;
  return { repository, name: relative(repository.worktree, path), isTracked: await isTracked(repository, path) };
}

async function keepPrivate({ repository, name }: Place, owners: readonly string[]): Promise<void> {
  for (const owner of owners) await excludeFromGit(repository, name, owner);
  for (const owner of owners) await excludeFromPackage(repository, name, owner);
}

function grantsOf(agent: Agent, proposal: Proposal): Grant[] {
  const { grants } = readLedger();
  return proposal.items
    .filter(({ isChosen, kind }) => isChosen && kind !== 'shut')
    .filter(({ lacks }) => [...lacks.keys()].some((workplace) => workplace.agent === agent))
    .map((item) => grantOf(item, agent, proposal))
    .map((grant) => {
      const earlier = grants.find((one) => ownerOf(one) === ownerOf(grant));
      return { ...grant, values: unique([...(earlier?.values ?? []), ...grant.values]) };
    });
}

/** A tool gets a wrapper while its cache is kept in some project, and no longer. */
export function renewWrappers(): void {
  if (exists(wrappersDir())) installWrappers();
}

/** All of one agent's files are written, or none stays changed. `shown` is the plan that the user has seen. */
export async function applyPlan(agent: Agent, proposal: Proposal, shown: GrantPlan): Promise<Outcome> {
  const workplaces = proposal.workplaces.filter((one) => one.agent === agent);
  const chosen = new Map(workplaces.map((workplace) => [workplace, chosenFor(workplace, proposal)]));
  const folders = [...chosen.values()].flat().flatMap(({ kind, value = '' }) => (kind === 'write' ? value : []));
  const newFolders = unique(folders.flatMap(lineage)).filter((folder) => !exists(folder));
  const [grants, known] = [grantsOf(agent, proposal), readLedger().grants.map(ownerOf)];
  const written: FileEdit[] = [];

  async function write(): Promise<Outcome> {
    // All agents share the file of caches, so an earlier edit may have changed it.
    const changed = shown.edits.find(({ path, before }) => !isCaches(path) && readSettingsText(path) !== before);
    if (changed) return { failure: `${abbreviateHome(changed.path)} changed meanwhile. Run rw grant again` };
    const { edits } = await planFor(agent, proposal);
    for (const folder of folders) makeFolder(folder);
    for (const edit of edits) {
      const place = await placeInGit(edit, proposal);
      const own = grants.filter((grant) => edit.record && ownersOf(edit.record).includes(ownerOf(grant)));
      if (place && !place.isTracked) await keepPrivate(place, own.map(ownerOf));
      await writeEdit(edit, own);
      written.push(edit);
    }
    if (edits.some(({ path }) => isCaches(path))) renewWrappers();
    return edits.every(({ path }) => isCaches(path)) ? { isInEffect: true } : tryOut(chosen);
  }

  const outcome = await write().catch((error: unknown): Outcome => ({
    failure: errorMessage(error).replace(/\.$/, ''),
  }));
  if (!('failure' in outcome)) return outcome;
  for (const edit of written) {
    const back = { ...edit, before: edit.after, after: edit.before, earlier: edit.record, record: edit.earlier };
    saveText(back);
    await saveRecord(back);
    newFolders.push(...(edit.before === undefined ? (edit.record?.created?.folders ?? []) : []));
  }
  await undoChanges((owner) => grants.map(ownerOf).includes(owner) && !known.includes(owner));
  newFolders.sort((one, other) => other.length - one.length).forEach(removeIfEmpty);
  return outcome;
}
