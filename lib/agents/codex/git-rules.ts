// Opening a git directory to Codex. The paths are absolute: in a linked worktree `.git` is a file, and a rule for a
// path below it makes every command there crash.

import { join } from 'node:path';
import { exists, listFolder } from '../../gate/look.js';
import { readSmallText } from '../../gate/read.js';
import type { Layers } from '../../settings/layers.js';
import type { Situation } from '../types.js';

export type PathRule = [path: string, access: 'read' | 'write'];

export const TABLE = 'sandbox_workspace_write';

/**
 * What else in a git directory holds hooks or configuration. Submodules are shut as a whole: Codex crashes on a rule to
 * read a path whose folder has gone, as a removed submodule's has.
 */
export function moreToShut(gitDir: string, commonDir: string): string[] {
  const hasOwnConfig = /worktreeconfig/i.test(readSmallText(join(commonDir, 'config')) ?? '');
  return [...[join(gitDir, 'modules')].filter(exists), ...(hasOwnConfig ? [join(gitDir, 'config.worktree')] : [])];
}

export function gitRules({ project, commonDir = join(project, '.git'), gitDir = commonDir }: Situation): PathRule[] {
  // Codex shuts a linked worktree's own directory, even inside one that is open.
  const open = [...new Set([commonDir, gitDir])];
  const worktrees = join(commonDir, 'worktrees');
  const others = listFolder(worktrees)
    .map((name) => join(worktrees, name))
    .filter((folder) => folder !== gitDir);
  const shut = [
    ...['hooks', 'config'].map((name) => join(commonDir, name)),
    ...open.flatMap((folder) => moreToShut(folder, commonDir)),
    ...(others.some((folder) => moreToShut(folder, commonDir).length > 0) ? [worktrees] : []),
  ];
  return [...open.map((path): PathRule => [path, 'write']), ...shut.map((path): PathRule => [path, 'read'])];
}

/** What `[sandbox_workspace_write]` shuts, and a profile would open again. */
export function temporaryFolderRules(layers: Layers): PathRule[] {
  return Object.entries({ exclude_slash_tmp: ':slash_tmp', exclude_tmpdir_env_var: ':tmpdir' })
    .filter(([name]) => layers.get(TABLE, name) === true)
    .map(([, path]) => [path, 'read']);
}
