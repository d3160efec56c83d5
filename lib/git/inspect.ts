import { UserError } from '../base/errors.js';
import { findTool, pathOutside } from '../base/which.js';
import { makeGit, type Git } from './command.js';
import { GitConfig } from './config.js';
import { findRepository, workspaceFolders, type Repository } from './repository.js';

// The user's own choices of transport and of configuration files. Every other GIT_* variable describes some repository.
const KEPT = /^GIT_(SSH|SSL_|PROXY_|HTTP_|ASKPASS|TERMINAL_PROMPT|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))/;

/** The user's environment, with no inherited repository, and no workspace folder on the PATH. */
export function outsideEnv(repository: Repository): NodeJS.ProcessEnv {
  const here = findRepository();
  const kept = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_') || KEPT.test(name));
  const workspaces = [repository, here].flatMap((one) => (one ? workspaceFolders(one) : []));
  return { ...Object.fromEntries(kept), PATH: pathOutside(workspaces), NODE_OPTIONS: undefined };
}

export function requireTool(name: string, env: NodeJS.ProcessEnv): string {
  const program = findTool(name, env.PATH);
  if (!program)
    throw new UserError(`${name} is not on the PATH outside this repository. Install it, or mend the PATH.`);
  return program;
}

/** Closes the ways in which a git that only reads can still start a program: hooks, fsmonitor and lazy fetch. */
export function inertGit(env: NodeJS.ProcessEnv, cwd: string): Git {
  const switches = ['--no-pager', '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];
  return makeGit([requireTool('git', env), ...switches], {
    cwd,
    env: { ...env, GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', GIT_NO_REPLACE_OBJECTS: '1' },
    timeoutMs: 60_000,
  });
}

/** Git on the workspace itself, for the two things that exist only there: its configuration and its index. */
export function inspectingGit(repository: Repository): Git {
  const { gitDir, commonDir, worktree } = repository;
  const env = { ...outsideEnv(repository), GIT_DIR: gitDir, GIT_COMMON_DIR: commonDir, GIT_WORK_TREE: worktree };
  return inertGit(env, worktree);
}

/** The configuration that the user's own git would see, without the switches that `inertGit` adds. */
export async function readWorkspaceConfig(repository: Repository): Promise<GitConfig> {
  const { settings } = await GitConfig.read(inspectingGit(repository));
  return new GitConfig(settings.filter(({ scope }) => scope !== 'command'));
}
