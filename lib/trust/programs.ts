// Which transport settings may start a program that a sandbox can edit. Shell text can reach a file in endless ways, so
// a repository's own setting passes only if it is plainly safe.

import { homedir, tmpdir } from 'node:os';
import { isAbsolute } from 'node:path';
import { expandHome, isWithin, realPath } from '../base/paths.js';
import type { GitConfig, Setting } from '../git/config.js';
import { workspaceFolders, type Repository } from '../git/repository.js';
import type { Hold } from './holds.js';
import { exposedSettings, transportSettings } from './transport-settings.js';

const RUNS_A_PROGRAM =
  /^credential\.(.*\.)?helper$|^core\.(sshcommand|gitproxy|askpass)$|^remote\..*\.(receivepack|uploadpack|vcs)$/s;

/** No quote, blank, variable or other sign that a shell reads. */
const PATH = String.raw`~?/[\w./@+-]+`;
const FOLDER = String.raw`(?:${PATH}/)?`;
const HELPER = '(?:store|cache|osxkeychain|libsecret|gnome-keyring|wincred|manager|manager-core|oauth)';
const HELPER_OPTION = String.raw` --timeout[= ]\d+| --(?:file|socket)[= ]${PATH}`;
const SSH_CHOICE =
  '(?:IdentitiesOnly|StrictHostKeyChecking|BatchMode|AddKeysToAgent|UseKeychain|ConnectTimeout|User|Port)';
const SSH_OPTION = String.raw` -[46CTqvx]| -p ?\d+| -l ?\w+| -i ?${PATH}| -F ?(?:${PATH}|none)| -o ?${SSH_CHOICE}=[\w-]+| -o ?(?:IdentityFile|UserKnownHostsFile)=${PATH}`;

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
  const paths = (value.match(new RegExp(PATH, 'g')) ?? []).map((path) => realPath(expandHome(path)));
  // A sandbox may write to the temporary folders too, and /proc leads anywhere.
  const exposed = [...folders, realPath('/tmp'), '/proc', '/dev/fd', '/dev/shm'];
  const temporary = ['/var/tmp', tmpdir()].map((folder) => realPath(folder));
  const isExposed = (path: string): boolean =>
    exposed.some((folder) => isWithin(path, folder)) ||
    (temporary.some((folder) => isWithin(path, folder)) && !isWithin(path, realPath(homedir())));
  const isKnown = PLAINLY_SAFE.some(([keys, values]) => keys.test(key) && values.test(value));
  return isKnown && !value.includes('/proc/') && !paths.some(isExposed);
}

const VARIABLES = ['GIT_SSH', 'GIT_SSH_COMMAND', 'GIT_ASKPASS', 'SSH_ASKPASS', 'GIT_PROXY_COMMAND'];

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
  const folders = workspaceFolders(repository);
  const named = [
    ...transportSettings(config),
    ...VARIABLES.map((key) => ({ key, value: process.env[key] ?? '' })),
  ].find(({ key, value }) => !key.startsWith('url.') && pointsInside(value, folders));
  if (named)
    return [{ reason: `${named.key} names a file in the workspace, which a sandbox can edit`, doubt: 'exposed' }];
  const unsafe = exposedSettings(repository, config).find((setting) => !isPlainlySafe(setting, folders));
  const reason = `the repository's ${unsafe?.key} runs a program that a sandbox may be able to edit (in your global git settings it would be trusted)`;
  return unsafe ? [{ reason, doubt: 'exposed' }] : [];
}
