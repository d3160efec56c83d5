import { join } from 'node:path';
import { UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { safeEnv } from './environment.js';
import { findLink, listFolder } from './look.js';
import { writablePath } from './writable.js';

/** husky starts git and writes its files by itself, so the gate's rules are seen to beforehand. Resolves to its complaint. */
export async function installHusky(worktree: string, gitConfig: string): Promise<string> {
  const folder = join(worktree, '.husky/_');
  const written = [folder, ...listFolder(folder).map((name) => join(folder, name))];
  const link = written.map((path) => findLink(worktree, path)).find(Boolean);
  if (link) throw new UserError(`${abbreviateHome(link)} is a link, which a sandbox may have made. Remove it.`);
  writablePath(gitConfig);
  const { default: husky } = await import('husky');
  const { env } = process;
  process.chdir(worktree);
  process.env = safeEnv();
  try {
    return husky();
  } finally {
    process.env = env;
  }
}
