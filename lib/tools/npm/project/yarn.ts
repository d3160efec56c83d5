import { join } from 'node:path';
import { MIB } from '../../../gate/read.js';
import { knownCache } from '../../project/caches.js';
import { INI, YAML, YARN_1, type Format } from '../../project/formats.js';
import {
  ask,
  byDefault,
  inHome,
  isMac,
  keysAt,
  placeOf,
  settingAt,
  stringsAt,
  systemCache,
  userFile,
  valuesAt,
  variable,
  type Document,
  type ToolSetting,
} from '../../project/settings.js';
import { LOCKFILE_LIMIT, urlsAt } from '../../project/survey.js';
import { YARN_1_CACHE, YARN_BERRY_CACHE } from '../caches.js';
import { fillInVariables, userNpmrc, variablesAsFiles, withoutSettings } from './npmrc.js';
import { registriesIn, scopesAt } from './scopes.js';
import type { Manager } from './types.js';

const yarnVariables = (): Document[] => variablesAsFiles(/^yarn_/i);
const userYarnrc = (): Promise<Document> => userFile(inHome('.yarnrc'), YARN_1);
const userYarnrcYml = (): Promise<Document> =>
  userFile(inHome('.yarnrc.yml'), { ...YAML, parse: (text) => YAML.parse(fillInVariables(text)) });

/** Every Yarn has the same default, so the user's answers for the project's, whichever version each is. */
async function defaultRegistry(): Promise<ToolSetting | undefined> {
  const askFor = (key: string): Promise<string> => ask(['yarn', 'config', 'get', key], withoutSettings());
  const answers = await Promise.all([askFor('registry'), askFor('npmRegistryServer')]);
  return byDefault(
    'Yarn',
    answers.find((answer) => answer.startsWith('http')),
  );
}

/** Yarn's parser would take half a minute for 50 MB. Entries with the same scope and server all say the same to rw. */
function oneEntryOfEachKind(lockfile: string): string {
  const kindOf = (entry: string): string =>
    [/^"@[^/]*/.exec(entry), /\n +resolved [^/\n]*\/\/[^/\n]*/.exec(entry)].join();
  const kinds = new Map(lockfile.split(/\n(?=\S)/).map((entry) => [kindOf(entry), entry]));
  return `${[...kinds.values()].join('\n')}\n`;
}

const YARN_1_LOCK: Format = {
  ...YARN_1,
  parse: (text) => YARN_1.parse(text.length > MIB ? oneEntryOfEachKind(text) : text),
};

export const yarn1: Manager = {
  name: 'Yarn',
  program: 'yarn',
  lockfiles: ['yarn.lock'],
  defaultRegistry,

  async caches() {
    const setting = settingAt([...yarnVariables(), await userYarnrc()], 'cache-folder');
    return knownCache('Yarn', YARN_1_CACHE, placeOf('Yarn', systemCache(isMac() ? 'Yarn' : 'yarn'), setting));
  },

  async configuration(survey, folder) {
    const yarnrc = await survey.read(join(folder, '.yarnrc'), YARN_1);
    const npmrcs = [await survey.read(join(folder, '.npmrc'), INI), await userNpmrc()];
    return {
      ...registriesIn([...yarnVariables(), ...variablesAsFiles(), ...npmrcs, yarnrc, await userYarnrc()]),
      movedCache: settingAt([yarnrc], 'cache-folder'),
    };
  },

  async readLockfile(survey, path) {
    const lock = await survey.read(path, YARN_1_LOCK, LOCKFILE_LIMIT);
    return { packages: keysAt(lock.data), urls: urlsAt(lock, '*', 'resolved') };
  },
};

/** Yarn 2 and later read no HTTPS_PROXY. `yarn config set` would do, but that runs the project's Yarn. */
const PROXY_CURE = `printf '\\n%s\\n' 'httpProxy: "\${HTTP_PROXY:-}"' 'httpsProxy: "\${HTTPS_PROXY:-}"' >>~/.yarnrc.yml`;

function loginsOfBerry({ data }: Document): (string | undefined)[] {
  const hasToken = (table: unknown): boolean => keysAt(table).some((key) => /^npmAuth(Token|Ident)$/.test(key));
  return [
    ...[data, ...valuesAt(data, 'npmScopes', '*')]
      .filter(hasToken)
      .map((one) => stringsAt(one, 'npmRegistryServer')[0]),
    ...keysAt(data, 'npmRegistries')
      .filter((url) => hasToken(valuesAt(data, 'npmRegistries', url)[0]))
      .map((url) => url.replace(/^\/\//, 'https://')),
  ];
}

/** Yarn 2 and later, which shares only its name and its lockfile's with Yarn 1. */
export const yarnBerry: Manager = {
  ...yarn1,

  async caches() {
    const { XDG_DATA_HOME } = process.env;
    const usual = XDG_DATA_HOME ? join(XDG_DATA_HOME, 'yarn/berry') : inHome('.yarn/berry');
    const setting = settingAt([await userYarnrcYml()], 'globalFolder');
    return knownCache('Yarn', YARN_BERRY_CACHE, placeOf('Yarn', usual, variable('YARN_GLOBAL_FOLDER'), setting));
  },

  async configuration(survey, folder) {
    const own = await survey.read(join(folder, '.yarnrc.yml'), YAML);
    const files = [own, await userYarnrcYml()];
    const hasProxy =
      variable('YARN_HTTP_PROXY', 'YARN_HTTPS_PROXY') ??
      files.some(({ data }) => keysAt(data).some((key) => /^https?Proxy$/.test(key)));
    if (!hasProxy) survey.ignoresProxy('Yarn', PROXY_CURE);
    return {
      registry: variable('YARN_NPM_REGISTRY_SERVER') ?? settingAt(files, 'npmRegistryServer'),
      scoped: scopesAt(files, ['npmScopes'], 'npmRegistryServer'),
      movedCache: settingAt([own], 'globalFolder'),
      logins: files.flatMap(loginsOfBerry),
    };
  },

  async readLockfile(survey, path) {
    const lock = await survey.read(path, YAML, LOCKFILE_LIMIT);
    const packages = stringsAt(lock.data, '*', 'resolution');
    // After the name comes a URL, or a version that may have the address of its file as a parameter.
    const urls = packages.map((resolution) => {
      const [reference = '', parameters] = resolution.slice(resolution.indexOf('@', 1) + 1).split('::');
      return new URLSearchParams(parameters).get('__archiveUrl') ?? reference;
    });
    return { packages, urls: urlsAt({ ...lock, data: urls }, '*') };
  },
};
