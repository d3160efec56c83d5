// Which transport settings may start a program that a sandbox can edit. Shell text can reach a file in endless ways, so
// a repository's own setting passes only if it is plainly safe. Others write a file, so one that is not listed waits too.

import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { unique } from '../base/lists.js';
import { expandHome, isWithin } from '../base/paths.js';
import { anyOf } from '../base/text.js';
import { namesExposedPath, namesPath } from '../gate/environment.js';
import { exposedFolders, isExposed, isTemporary } from '../gate/exposed.js';
import { realPath } from '../gate/look.js';
import type { GitConfig, Setting } from '../git/config.js';
import { workspaceFolders, type Repository } from '../git/repository.js';
import type { Hold } from '../reasons/holds.js';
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
export function isPlainlySafe({ key, value }: Pick<Setting, 'key' | 'value'>, folders: readonly string[]): boolean {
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

/** The user's own settings and variables are theirs to choose, and are only searched for a path into the workspace. */
function pointsInside(value: string, folders: readonly string[]): boolean {
  const home = realPath(homedir());
  const text = `${isAbsolute(value) ? realPath(value) : ''} ${value.replace(/['"\\]/g, '')} `;
  const spellings = folders.map((folder) =>
    isWithin(folder, home) && folder !== home ? folder.slice(home.length) : folder,
  );
  const isNamed = (spelling: string): boolean =>
    text
      .split(spelling)
      .slice(1)
      .some((rest) => /^[/\s;&|)]/.test(rest));
  const isUnderHome = (spelling: string): boolean =>
    ['~', '$HOME', '${HOME}', homedir(), home].some((start) => isNamed(start + spelling));
  return /(^|[\s!=])\.\.?\//.test(text) || folders.some(isNamed) || spellings.some(isUnderHome);
}

export function programHolds(repository: Repository, config: GitConfig): Hold[] {
  const folders = unique([...workspaceFolders(repository), ...exposedFolders()]);
  const named =
    transportSettings(config).find(
      ({ key, value }) =>
        !key.startsWith('url.') && (pointsInside(value, folders) || namesPath(value.replace(/^!/, ''), isTemporary)),
    )?.key ??
    // The gate would drop such a variable, and the push would then go out in another way than the user's own.
    Object.entries(process.env).find(
      ([name, value = '']) =>
        TRANSPORT_VARIABLE.test(name) && (pointsInside(value, folders) || namesExposedPath(value)),
    )?.[0];
  if (named) return [{ code: 'names-workspace', name: named }];
  const own = exposedSettings(repository, config);
  const unsafe = own.find((setting) => !isPlainlySafe(setting, folders));
  if (unsafe) return [{ code: 'runs-program', key: unsafe.key }];
  const unlisted = own.find(({ key }) => !RUNS_A_PROGRAM.test(key) && !HARMLESS.test(key));
  return unlisted ? [{ code: 'unlisted-setting', key: unlisted.key }] : [];
}
