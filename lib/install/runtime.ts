import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../base/errors.js';
import { dataDir, stateDir, wrappersDir } from '../base/paths.js';
import { exists, realPath } from '../gate/look.js';
import { shellFile } from '../gate/programs.js';
import { copyFiles, makeFolder, makeLink, remove, writeIfChanged } from '../gate/write.js';
import { watchFile, writeWatchFile } from '../trust/store.js';
import { recordShell } from '../user/record.js';
import { safePackageRoot } from './private-copy.js';
import { renderHook } from './templates.js';
import { writeLaunchers, writeWrappers } from './wrappers.js';

const PROGRAMS = ['launch', 'post-commit', 'session-start', 'before-command', 'git-lfs-hooks'];
const SOURCED = ['shell.sh', 'queues.sh', 'prompt.sh', 'prompt.bash', 'prompt.zsh', 'shell.fish'];

/** Installs what the hooks run, in the user's data folder. Returns the package root that they start. */
export function installHookFiles(): string {
  const root = safePackageRoot();
  for (const name of PROGRAMS) writeIfChanged(join(dataDir(), name), renderHook(`${name}.sh`, root), 0o755);
  for (const name of SOURCED) writeIfChanged(join(dataDir(), name), renderHook(name, root));
  makeFolder(join(stateDir(), 'shells'), 0o700);
  if (!exists(watchFile())) writeWatchFile();
  if (!exists(shellFile())) recordShell();
  return root;
}

/**
 * Where the wrappers really are. Under Cursor's read boundary a shell finds a wrapper that it may not read, and fails,
 * and ~/.local/bin is the one place in the home folder that stays readable. The folder on the PATH is a link to it.
 */
export const wrappersHome = (): string => join(homedir(), '.local/bin/.rw-flush');

function linkWrappersDir(): void {
  if (realPath(wrappersDir()) === realPath(wrappersHome()) && exists(wrappersHome())) return;
  makeFolder(wrappersHome());
  if (exists(wrappersDir())) copyFiles(realPath(wrappersDir()), wrappersHome());
  remove(wrappersDir());
  makeLink(wrappersHome(), wrappersDir());
}

/** Returns the tools that are now wrapped. */
export function installWrappers(extraTools: readonly string[] = []): string[] {
  const root = installHookFiles();
  // Where ~/.local/bin cannot be written to, the wrappers do without it.
  attempt(linkWrappersDir);
  const tools = writeWrappers(wrappersDir(), root, { extra: extraTools });
  writeLaunchers(wrappersDir(), root);
  return tools;
}
