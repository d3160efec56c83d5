import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeIfChanged } from '../base/files.js';
import { dataDir, stateDir, wrappersDir } from '../base/paths.js';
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

/** Returns the tools that are now wrapped. */
export function installWrappers(extraTools: readonly string[] = []): string[] {
  const root = installHookFiles();
  const tools = writeWrappers(wrappersDir(), root, { extra: extraTools });
  for (const name of LAUNCHERS) writeIfChanged(join(wrappersDir(), name), renderHook('launch.sh', root), 0o755);
  return tools;
}
