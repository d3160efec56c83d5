// Opening a git directory to Codex. The paths are absolute: in a linked worktree `.git` is a file, and a rule for a
// path below it makes every command there crash.

import { join } from 'node:path';
import { abbreviateHome } from '../../base/paths.js';
import { exists, listFolder } from '../../gate/look.js';
import { readSmallText } from '../../gate/read.js';
import type { Repair } from '../cures.js';
import type { Layers } from '../read-settings.js';
import type { Situation } from '../types.js';

export type Rule = [path: string, access: 'read' | 'write'];

export const TABLE = 'sandbox_workspace_write';

/**
 * What else in a git directory holds hooks or configuration. Submodules are shut as a whole: Codex crashes on a rule to
 * read a path whose folder has gone, as a removed submodule's has.
 */
export function moreToShut(gitDir: string, commonDir: string): string[] {
  const hasOwnConfig = /worktreeconfig/i.test(readSmallText(join(commonDir, 'config')) ?? '');
  return [...[join(gitDir, 'modules')].filter(exists), ...(hasOwnConfig ? [join(gitDir, 'config.worktree')] : [])];
}

export function gitRules({ project, commonDir = join(project, '.git'), gitDir = commonDir }: Situation): Rule[] {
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
  return [...open.map((path): Rule => [path, 'write']), ...shut.map((path): Rule => [path, 'read'])];
}

/** What `[sandbox_workspace_write]` shuts, and a profile would open again. */
export function temporaryFolderRules(layers: Layers): Rule[] {
  return Object.entries({ exclude_slash_tmp: ':slash_tmp', exclude_tmpdir_env_var: ':tmpdir' })
    .filter(([name]) => layers.get(TABLE, name) === true)
    .map(([, path]) => [path, 'read']);
}

/** An earlier rw opened `.git` by rules relative to the workspace. `own` is that one file's settings. */
export function findRepair(file: string, own: Layers, layers: Layers, isUsers: boolean): Repair | undefined {
  const filesystem = (profile: string): string[] => ['permissions', profile, 'filesystem'];
  const relative = (profile: string): string[] => [...filesystem(profile), ':workspace_roots'];
  const broken = Object.keys(own.get('permissions') ?? {}).filter((name) => own.get(...relative(name), '.git/hooks'));
  if (broken.length === 0) return undefined;
  const changes = broken.flatMap((profile) => {
    const rules = Object.entries(own.get(...relative(profile)) ?? {});
    const ours = rules.filter(([path]) => ['.git', '.git/hooks', '.git/config'].includes(path));
    return [
      ...ours.map(([path]) => ({ key: [...relative(profile), path], set: undefined })),
      ...(ours.length === rules.length ? [{ key: relative(profile), set: undefined }] : []),
    ];
  });
  const dropped = broken.includes('rw-flush') ? temporaryFolderRules(layers) : [];
  return {
    file,
    changes: [...changes, ...dropped.map(([path, set]) => ({ key: [...filesystem('rw-flush'), path], set }))],
    problem: 'a rule for .git/hooks makes every command in a linked worktree crash',
    remarks: isUsers
      ? [`${abbreviateHome(file)} opened .git in every repository. Once it is mended, each needs its own rw grant.`]
      : [],
  };
}
