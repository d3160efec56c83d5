import { join } from 'node:path';
import { unique } from '../../base/lists.js';
import { packageRoot } from '../../base/paths.js';
import { commandLine } from '../../base/text.js';
import { listFolder } from '../../gate/look.js';
import { knownCache } from '../project/caches.js';
import { PROPERTIES, TEXT } from '../project/formats.js';
import {
  inHome,
  placeOf,
  sayingAlso,
  settingAt,
  userFile,
  variable,
  type Document,
  type ToolFolder,
} from '../project/settings.js';
import type { Survey } from '../project/survey.js';
import type { KnownCache, Reader } from '../project/types.js';
import { defaultRepositories, type Shorthand } from './defaults.js';
import { GRADLE_CACHE } from './index.js';
import { readScript } from './scripts.js';

const TOOL = 'Gradle';
const WHY = 'a repository for Gradle';
/** All but init.d and gradle.properties, which every build obeys, and the JDKs. */
const CACHE_FOLDERS = ['.tmp', 'caches', 'daemon', 'native', 'notifications', 'workers', 'wrapper'];

const gradleHome = (): ToolFolder => placeOf(TOOL, inHome('.gradle'), variable('GRADLE_USER_HOME'));

const caches = (): Promise<KnownCache[]> =>
  Promise.resolve(knownCache(TOOL, GRADLE_CACHE, gradleHome(), { below: CACHE_FOLDERS }));

function initScripts(home: string): Promise<Document[]> {
  const names = ['init.gradle', 'init.gradle.kts', ...listFolder(join(home, 'init.d')).map((name) => `init.d/${name}`)];
  return Promise.all(names.map((name) => userFile(join(home, name), TEXT)));
}

/** Java takes a proxy from its own properties alone. This script sets them from a sandbox's variable. */
function proxyCure(home: string): string {
  const [script, folder] = [join(packageRoot, 'hooks/gradle/sandbox-proxy.gradle'), join(home, 'init.d')];
  return `${commandLine(['mkdir', '-p', folder])} && ${commandLine(['cp', script, folder])}`;
}

async function readRepositories(survey: Survey, paths: string[], home: string, inits: Document[]): Promise<void> {
  const files = [...inits, ...(await Promise.all(paths.map((path) => survey.read(path, TEXT))))];
  const scripts = files.map((file) => ({ file, ...readScript(typeof file.data === 'string' ? file.data : '') }));
  const properties = [
    await userFile(join(home, 'gradle.properties'), PROPERTIES),
    ...(await Promise.all(survey.named('gradle.properties').map((path) => survey.read(path, PROPERTIES)))),
  ];
  for (const { file, urls, properties: names } of scripts) {
    survey.needHosts(TOOL, WHY, [
      ...urls.map((url) => sayingAlso(file, url)),
      ...names.map((name) => settingAt(properties, name)),
    ]);
  }

  const defaults = await defaultRepositories(home);
  survey.recognise(...Object.values(defaults));
  const usesPortal = scripts.some((one) => one.hasPlugins) && !scripts.some((one) => one.hasPluginRepositories);
  const calls = [...scripts.flatMap((script) => script.calls), ...(usesPortal ? ['gradlePluginPortal'] : [])];
  for (const call of unique(calls)) survey.needRegistry(TOOL, `Gradle's ${call}()`, defaults[call as Shorthand]);
}

export const gradleReader: Reader = {
  caches,

  async read(survey) {
    const paths = survey.paths.filter((path) => /\.gradle(\.kts)?$/.test(path) && path !== '.gradle');
    const [first] = paths;
    if (first === undefined) return;
    const home = gradleHome().folder ?? inHome('.gradle');
    const inits = await initScripts(home);
    await readRepositories(survey, paths, home, inits);
    for (const path of survey.named('gradle-wrapper.properties'))
      survey.needHosts(TOOL, "the Gradle wrapper's download", [
        settingAt([await survey.read(path, PROPERTIES)], 'distributionUrl'),
      ]);
    if (!inits.some(({ data }) => /https?_proxy/i.test(String(data)))) survey.ignoresProxy(TOOL, proxyCure(home));
    survey.needCaches(await caches());
    survey.needPort(TOOL, "Gradle's daemon", first);
  },
};
