// Which transport settings may start a program that a sandbox can edit. Shell text can reach a file in endless ways, so
// a repository's own setting passes only if it is plainly safe. Others write a file, so one that is not listed waits too.

import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { expandHome, isWithin } from '../base/paths.js';
import { anyOf } from '../base/text.js';
import { namesExposedPath, ROUTE } from '../gate/environment.js';
import { isExposed, liesInExposedPlace } from '../gate/exposed.js';
import { realPath } from '../gate/look.js';
import { findProgram, findTool, whyNotFound } from '../gate/programs.js';
import type { GitConfig, GitSetting } from '../git/config.js';
import { workspaceFolders, type Repository } from '../git/repository.js';
import type { Hold } from '../reasons/holds.js';
import { isShellIn, otherFoldersVariables, programOf } from './logins.js';
import { exposedSettings, transportSettings } from './transport-settings.js';

const RUNS_A_PROGRAM =
  /^credential\.(.*\.)?helper$|^core\.(sshcommand|gitproxy|askpass)$|^remote\..*\.(receivepack|uploadpack|vcs)$/s;

const HTTP_CHOICE = anyOf(
  /proxy|proxyauthmethod|(proxy)?ssl\w+|schannel\w+|pinnedpubkey|emptyauth|proactiveauth|delegation|extraheader|useragent/,
  /version|postbuffer|lowspeed\w+|keepalive\w+|followredirects|maxrequests|minsessions|noepsv/,
);
const HARMLESS = anyOf(
  new RegExp(`^http\\.(.*\\.)?(${HTTP_CHOICE.source})$`),
  /^credential\.(.*\.)?(username|usehttppath|interactive|namespace|provider|authority)$/,
  /^(ssh\.variant|protocol\.(version|(.*\.)?allow)|url\..*\.(push)?insteadof|remote\..*\.proxy(authmethod)?)$/,
);

/** No quote, blank, variable or other sign that a shell reads. */
const PATH = String.raw`~?/[\w./@+-]+`;
const FOLDER = String.raw`(?:${PATH}/)?`;
const HELPER = '(?:store|cache|osxkeychain|libsecret|gnome-keyring|wincred|manager|manager-core|oauth)';
/** Git and ssh write to these files, so the name must say that it is theirs. */
const fileCalled = (word: string): string => String.raw`(?:~|${PATH})?/[\w.-]*${word}[\w.-]*`;
const HELPER_OPTION = String.raw` --timeout[= ]\d+| --file[= ]${fileCalled('cred')}| --socket[= ]${fileCalled('sock')}`;
const SSH_CHOICE =
  '(?:IdentitiesOnly|StrictHostKeyChecking|BatchMode|AddKeysToAgent|UseKeychain|ConnectTimeout|User|Port)';
const SSH_OPTION = String.raw` -[46CTqvx]| -p ?\d+| -l ?\w+| -i ?${PATH}| -F ?(?:${PATH}|none)| -o ?${SSH_CHOICE}=[\w-]+| -o ?IdentityFile=${PATH}| -o ?UserKnownHostsFile=(?:/dev/null|${fileCalled('hosts')})`;

const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`);
const PLAINLY_SAFE: [key: RegExp, value: RegExp][] = [
  [/helper$/, whole(String.raw`(?:${PATH}/git-credential-)?${HELPER}(?:\.exe)?(?:${HELPER_OPTION})*`)],
  [/helper$/, whole(`!${FOLDER}(?:gh|glab) auth git-credential`)],
  [/sshcommand$/, whole(`${FOLDER}ssh(?:${SSH_OPTION})*`)],
  [/pack$/, whole('git[- ](?:receive|upload)-pack')],
];

/** `folders` are the workspace's. */
export function isPlainlySafe({ key, value }: Pick<GitSetting, 'key' | 'value'>, folders: readonly string[]): boolean {
  if (!RUNS_A_PROGRAM.test(key) || value === '') return true;
  const paths = (value.match(new RegExp(PATH, 'g')) ?? []).map(expandHome);
  // /proc leads anywhere.
  const shared = [...folders, realPath('/tmp'), '/proc', '/dev/fd'];
  const isUnsafe = (path: string): boolean =>
    isExposed(path) || shared.some((folder) => isWithin(realPath(path), folder));
  const isKnown = PLAINLY_SAFE.some(([keys, values]) => keys.test(key) && values.test(value));
  return isKnown && !value.includes('/proc/') && !paths.some(isUnsafe);
}

const TRANSPORT_VARIABLE = /^(GIT_(SSH|SSH_COMMAND|ASKPASS|PROXY_COMMAND|SSL_\w+)|SSH_ASKPASS)$/;

/** The user's own settings and variables are theirs to choose, and are only searched for an exposed path. */
function namesExposedFile(value: string): boolean {
  const spelled = value.replace(/(?<![\w/])(~(?=\/)|\$HOME\b|\$\{HOME\})/g, () => homedir());
  // A quote or a backslash may stand anywhere in a path. A quoted one may hold blanks, and ends where its word does.
  const words = (spelled.match(/(?:"[^"]*"|'[^']*'|\\.|[^\s;&|()])+/g) ?? []).map((word) =>
    word.replace(/['"\\]/g, ''),
  );
  return [spelled, ...words].some((text) => /(^|[\s!=])\.\.?\//.test(text) || namesExposedPath(text));
}

/** The helpers that this shell would take from the PATH, and rw would not. */
function otherHelper(repository: Repository, settings: readonly GitSetting[]): string | undefined {
  return settings.map(programOf).find((name = '/') => {
    const own = !name.includes('/') && findTool(name);
    if (!own) return false;
    const recorded = findProgram(name);
    return (
      !recorded || (name.startsWith('git-credential-') && realPath(own) !== realPath(recorded) && isShellIn(repository))
    );
  });
}

/** Why git, if rw started it without a yes, could run a sandbox's code or act otherwise than the user's own. `fault` is that of an agent's settings. */
export function programHolds(repository: Repository, config: GitConfig, fault?: string): Hold[] {
  const [all, folders] = [transportSettings(config), workspaceFolders(repository)];
  const named =
    all.find(({ key, value }) => !key.startsWith('url.') && namesExposedFile(value))?.key ??
    Object.entries(process.env).find(
      ([name, value = '']) => TRANSPORT_VARIABLE.test(name) && namesExposedFile(value),
    )?.[0];
  if (named) return [{ code: 'names-workspace', name: named }];
  const own = [
    ...exposedSettings(repository, config),
    ...all.filter(({ origin }) => liesInExposedPlace(resolve(repository.worktree, origin))),
  ];
  const unsafe = own.find((setting) => !isPlainlySafe(setting, folders));
  if (unsafe) return [{ code: 'runs-program', key: unsafe.key }];
  const unlisted = own.find(({ key }) => !RUNS_A_PROGRAM.test(key) && !HARMLESS.test(key));
  if (unlisted) return [{ code: 'unlisted-setting', key: unlisted.key }];
  const doubted = fault && all.find((setting) => !isPlainlySafe(setting, folders));
  if (doubted) return [{ code: 'unreadable-settings', key: doubted.key, fault }];
  const missing = otherHelper(repository, all);
  if (missing) return [{ code: 'program-not-found', name: missing, why: whyNotFound(missing) }];
  const route = otherFoldersVariables(repository, config).find((name) => ROUTE.test(name));
  return route ? [{ code: 'other-folder', name: route }] : [];
}
