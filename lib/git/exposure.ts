// Tells the gate what a project's sandboxes can write. It reads one worktree's settings, however many rw knows.

import { resolve } from 'node:path';
import { AGENTS } from '../agents/index.js';
import type { Agent, Situation } from '../agents/types.js';
import { errorMessage } from '../base/errors.js';
import { expandHome } from '../base/paths.js';
import { expose } from '../gate/exposed.js';
import { noteSettingsRead } from '../gate/programs.js';
import { recordExposed } from '../user/record.js';
import { findRepository, isVouched, workspaceFolders, type Repository } from './repository.js';
import { situationAt } from './situation.js';

/** The part of a setting's path before any wildcard. A relative one is taken from the project. */
const settingFolder = (path: string, { project }: Situation): string =>
  resolve(project, expandHome(path.replace(/\/[^/]*[*?[].*/s, '')));

async function learn(repository: Repository | undefined): Promise<string | undefined> {
  if (repository) expose(...workspaceFolders(repository));
  const situation = situationAt(repository?.worktree ?? '/');
  let firstFault: string | undefined;
  for (const agent of AGENTS) {
    const { paths = [], fault } = await agent
      .writable(situation)
      .catch((error: unknown) => ({ paths: [], fault: errorMessage(error) }));
    expose(...paths.map((path) => settingFolder(path, situation)));
    firstFault ??= fault;
  }
  noteSettingsRead(firstFault === undefined);
  return firstFault;
}

const learnt = new Map<string | undefined, Promise<string | undefined>>();

/** Resolves to why one of the settings files cannot be used, if one cannot. */
export function learnWhatIsExposed(repository = findRepository()): Promise<string | undefined> {
  const learning = learnt.get(repository?.worktree) ?? learn(repository);
  learnt.set(repository?.worktree, learning);
  return learning;
}

/** Records it as exposed, permanently. If its `.git` points at another repository, only this folder is recorded. */
export function recordRepository(repository: Repository): void {
  recordExposed(isVouched(repository) ? workspaceFolders(repository) : [repository.worktree]);
}

/** For an agent that is at work here. Another's settings may have been written by its sandbox, and count for this project alone. */
export async function recordSettingsOf(agent: Agent, situation: Situation): Promise<void> {
  recordExposed((await agent.writable(situation)).paths.map((path) => settingFolder(path, situation)));
}
