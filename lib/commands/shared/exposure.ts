import { resolve } from 'node:path';
import { AGENTS } from '../../agents/index.js';
import { swallow } from '../../base/debug.js';
import { attempt } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { expandHome } from '../../base/paths.js';
import { expose } from '../../gate/exposed.js';
import { allWorktrees, workspaceFolders } from '../../git/repository.js';
import { situationAt } from '../../probe/situation.js';
import { knownRepositories, repositoriesAt } from '../../replay/repositories.js';
import { sessionFolders } from '../../user/session-folders.js';

/** The part of a setting's path before any wildcard. A relative one is taken from the project. */
const folderOf = (path: string, project: string): string =>
  resolve(project, expandHome(path.replace(/\/[^/]*[*?[].*/s, '')));

/** Tells the gate of every place that rw knows a sandbox to have. Whatever runs outside starts with this. */
export async function learnWhatIsExposed(worktrees: readonly string[] = []): Promise<void> {
  expose(...sessionFolders());
  const repositories = [...(attempt(knownRepositories) ?? []), ...repositoriesAt(worktrees)];
  expose(...repositories.flatMap(workspaceFolders));
  const projects = unique([...repositories.flatMap(allWorktrees).map(({ worktree }) => worktree), ...worktrees]);
  const opened = new Set<string>();
  for (const project of projects.length > 0 ? projects : ['/']) {
    const situation = situationAt(project);
    for (const agent of AGENTS) {
      const paths = (await agent.writable?.(situation).catch(swallow)) ?? [];
      const fresh = paths.map((path) => folderOf(path, project)).filter((folder) => !opened.has(folder));
      for (const folder of fresh) opened.add(folder);
      expose(...fresh);
    }
  }
}
