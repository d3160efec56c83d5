// Which account a push goes out as. A shell's variables can decide that, and with direnv they differ from folder to folder.

import { dirname, isAbsolute } from 'node:path';
import { attempt } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { expandHome, isWithin } from '../base/paths.js';
import { isChoice, isOfSession, shellEnv, shortHash } from '../gate/environment.js';
import { realPath } from '../gate/look.js';
import { findTool, recordedShell } from '../gate/programs.js';
import { readSmallText } from '../gate/read.js';
import type { GitConfig, GitSetting } from '../git/config.js';
import { findRepository, type Repository } from '../git/repository.js';
import { parseGitUrl } from '../git/url.js';
import type { Hold } from '../reasons/holds.js';
import { transportSettings } from './transport-settings.js';

const STARTS_A_HELPER = /^credential\.(.*\.)?helper$|^core\.(sshcommand|gitproxy|askpass)$/s;
const SCRIPT_LIMIT = 2 ** 16;

/** The program that git starts for this setting: a path, or a name on the PATH. */
export function programOf({ key, value }: GitSetting): string | undefined {
  const [, bang, name] = (STARTS_A_HELPER.test(key) && /^(!?)([\w.~/-]+)(?:\s|$)/.exec(value)) || [];
  return name && key.endsWith('helper') && !bang && !name.includes('/') ? `git-credential-${name}` : name;
}

/** What this setting, or the script that it starts, reads of the shell's. */
function variablesOf(setting: GitSetting): string[] {
  if (!STARTS_A_HELPER.test(setting.key)) return [];
  if (/\bgh auth git-credential/.test(setting.value)) return ['GH_TOKEN', 'GITHUB_TOKEN', 'GH_CONFIG_DIR'];
  const name = programOf(setting) ?? '';
  const file = name.includes('/') ? expandHome(name) : name && findTool(name);
  const script = (file && readSmallText(realPath(file), SCRIPT_LIMIT)) || '';
  const text = `${setting.value}\n${script.startsWith('#!') ? script : ''}`;
  return [...text.matchAll(/\$\{?([A-Z][A-Z\d_]*)/g)].flatMap(([, one = '']) => (isOfSession(one) ? [] : one));
}

const helperVariables = (config: GitConfig): string[] => unique(transportSettings(config).flatMap(variablesOf));

/** The repository that the shell is in. The hooks themselves work in the root folder. */
export function shellRepository(): Repository | undefined {
  const shell = [attempt(process.cwd), process.env.PWD].find((folder = '/') => folder !== '/' && isAbsolute(folder));
  return shell ? findRepository(shell) : undefined;
}

export function isShellIn({ worktree, commonDir }: Repository): boolean {
  const here = shellRepository();
  return here !== undefined && (here.commonDir === commonDir || isWithin(worktree, here.worktree));
}

/** An editor sets its askpass in every folder, and Claude Code's sandbox an ssh command for its proxy. */
function choicesOf(names: readonly string[]): [name: string, value: string][] {
  const env = shellEnv();
  const isNobodys = (name: string, value: string): boolean =>
    (name === 'GIT_ASKPASS' && dirname(value) === dirname(env.VSCODE_GIT_ASKPASS_MAIN ?? '/')) ||
    (name === 'GIT_SSH_COMMAND' && env.SANDBOX_RUNTIME !== undefined);
  return names.flatMap((name) => (env[name] && !isNobodys(name, env[name]) ? [[name, env[name]]] : []));
}

/** The variables that choose an account or a route, that set-up did not see so, and that this shell has in some other folder. */
export function otherFoldersVariables(repository: Repository, config: GitConfig): string[] {
  const recorded = recordedShell()?.variables;
  const unrecorded = choicesOf(unique([...Object.keys(process.env).filter(isChoice), ...helperVariables(config)]))
    .filter(([name, value]) => recorded?.[name] !== shortHash(value))
    .map(([name]) => name);
  return unrecorded.length > 0 && !isShellIn(repository) ? unrecorded : [];
}

/** What `env` is for git where nobody has said yes. */
export function withOwnLogins(env: NodeJS.ProcessEnv, repository: Repository, config: GitConfig): NodeJS.ProcessEnv {
  const foreign = otherFoldersVariables(repository, config);
  const all = [...Object.entries(env), ...choicesOf(helperVariables(config))];
  return Object.fromEntries(all.filter(([name]) => !foreign.includes(name)));
}

/** For an entry: a short hash of each variable by which plain git would have logged in. */
export function loginsFor(url: string, config: GitConfig): Record<string, string> | undefined {
  const isSsh = parseGitUrl(url)?.protocol === 'ssh';
  const named = transportSettings(config)
    .filter(({ key }) => (key === 'core.sshcommand') === isSsh)
    .flatMap(variablesOf);
  const choices = choicesOf(unique([isSsh ? 'GIT_SSH_COMMAND' : 'GIT_ASKPASS', ...named]));
  return choices.length > 0 ? Object.fromEntries(choices.map(([name, value]) => [name, shortHash(value)])) : undefined;
}

/** `env` is what git would get now. */
export function loginHolds(logins: Record<string, string>, env: NodeJS.ProcessEnv): Hold[] {
  const [name] = Object.entries(logins).find(([one, hash]) => shortHash(env[one]) !== hash) ?? [];
  return name ? [{ code: 'other-login', name }] : [];
}
