import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../base/errors.js';
import { remove, writeIfChanged } from '../base/files.js';
import { dataDir, realPath, stateDir, wrappersDir } from '../base/paths.js';
import { watchFile, writeWatchFile } from '../trust/store.js';
import { safePackageRoot } from './private-copy.js';
import { renderHook } from './templates.js';
import { LAUNCHERS, writeWrappers } from './wrappers.js';

const PROGRAMS = ['launch', 'post-commit', 'session-start'];
const SOURCED = ['shell.sh', 'queues.sh', 'prompt.sh', 'prompt.bash', 'prompt.zsh', 'shell.fish'];

/** Installs what the hooks run, in the user's data folder. Returns the package root that they start. */
export function installHookFiles(): string {
  const root = safePackageRoot();
  for (const name of PROGRAMS) writeIfChanged(join(dataDir(), name), renderHook(`${name}.sh`, root), 0o755);
  for (const name of SOURCED) writeIfChanged(join(dataDir(), name), renderHook(name, root));
  mkdirSync(join(stateDir(), 'shells'), { recursive: true, mode: 0o700 });
  if (!existsSync(watchFile())) writeWatchFile();
  return root;
}

/**
 * Where the wrappers really are. Under Cursor's read boundary a shell finds a wrapper that it may not read, and fails,
 * and ~/.local/bin is the one place in the home folder that stays readable. The folder on the PATH is a link to it.
 */
export const wrappersHome = (): string => join(homedir(), '.local/bin/.rw-flush');

function linkWrappersDir(): void {
  if (realPath(wrappersDir()) === realPath(wrappersHome()) && existsSync(wrappersHome())) return;
  mkdirSync(wrappersHome(), { recursive: true });
  if (existsSync(wrappersDir())) cpSync(realPath(wrappersDir()), wrappersHome(), { recursive: true });
  remove(wrappersDir());
  symlinkSync(wrappersHome(), wrappersDir());
}

/** Returns the tools that are now wrapped. */
export function installWrappers(extraTools: readonly string[] = []): string[] {
  const root = installHookFiles();
  // Where ~/.local/bin cannot be written to, the wrappers do without it.
  attempt(linkWrappersDir);
  const tools = writeWrappers(wrappersDir(), root, { extra: extraTools });
  for (const name of LAUNCHERS) writeIfChanged(join(wrappersDir(), name), renderHook('launch.sh', root), 0o755);
  return tools;
}
