import { join } from 'node:path';
import { UserError } from '../base/errors.js';
import { abbreviateHome } from '../base/paths.js';
import { stat } from '../gate/look.js';
import { MIB } from '../gate/read.js';
import { requireProgram } from '../gate/run.js';
import { makeGit, type Git } from './command.js';
import { GitConfig } from './config.js';
import { learnWhatIsExposed } from './exposure.js';
import type { Repository } from './repository.js';

// The user's own choices of transport and of configuration files. Every other GIT_* variable describes some repository.
const KEPT = /^GIT_(SSH|SSL_|PROXY_|HTTP_|ASKPASS|TERMINAL_PROMPT|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))/;
/** An include of a FIFO would keep git waiting for ever. */
const CONFIG_TIMEOUT_MS = 10_000;

/** The user's environment, with no inherited repository. */
export function outsideEnv(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_') || KEPT.test(name)),
  );
}

/** Closes the ways in which a git that only reads can still start a program: hooks, fsmonitor and lazy fetch. */
export function inertGit(folder: string, gitVariables: NodeJS.ProcessEnv): Git {
  const switches = ['--no-pager', '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];
  return makeGit([requireProgram('git'), '-C', folder, ...switches], {
    env: { ...outsideEnv(), GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', GIT_NO_REPLACE_OBJECTS: '1' },
    gitVariables,
    timeoutMs: 60_000,
  });
}

/** Git opens these by itself, and would wait on a FIFO or read a huge file to its end. */
function requirePlainFiles({ gitDir, commonDir }: Repository): void {
  const limits = {
    [join(commonDir, 'config')]: 16 * MIB,
    [join(gitDir, 'config.worktree')]: 16 * MIB,
    [join(gitDir, 'HEAD')]: MIB,
    [join(commonDir, 'packed-refs')]: 1024 * MIB,
    [join(gitDir, 'index')]: 4096 * MIB,
  };
  for (const [file, limit] of Object.entries(limits)) {
    const stats = stat(file);
    if (stats && (!stats.isFile() || stats.size > limit))
      throw new UserError(`${abbreviateHome(file)} is not a plain file of up to ${limit / MIB} MiB. Mend it first.`);
  }
}

/** Git on the workspace itself, for the two things that exist only there: its configuration and its index. */
export function inspectingGit(repository: Repository): Git {
  const { gitDir, commonDir, worktree } = repository;
  requirePlainFiles(repository);
  // Git only reads the user's settings here, so it may find them anywhere. What they say is judged later.
  const { GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, XDG_CONFIG_HOME } = process.env;
  const settings = { GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, XDG_CONFIG_HOME };
  return async (...call) => {
    await learnWhatIsExposed(repository);
    return inertGit(worktree, { ...settings, GIT_DIR: gitDir, GIT_COMMON_DIR: commonDir, GIT_WORK_TREE: worktree })(
      ...call,
    );
  };
}

/** The configuration that the user's own git would see, without the switches that `inertGit` adds. */
export async function readWorkspaceConfig(repository: Repository): Promise<GitConfig> {
  const git = inspectingGit(repository);
  const { settings } = await GitConfig.read((args) => git(args, { timeoutMs: CONFIG_TIMEOUT_MS }));
  return new GitConfig(settings.filter(({ scope }) => scope !== 'command'));
}
