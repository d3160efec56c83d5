import type { Situation } from '../agents/types.js';
import { realPath } from '../gate/look.js';
import { findRepository } from './repository.js';

export function situationAt(folder = process.cwd()): Situation {
  const repository = findRepository(folder);
  return {
    platform: process.platform,
    env: process.env,
    project: repository?.worktree ?? folder,
    folder: realPath(folder),
    commonDir: repository?.commonDir,
    gitDir: repository?.gitDir,
  };
}
