import { join } from 'node:path';
import { attempt } from '../../../base/errors.js';
import { groupBy } from '../../../base/lists.js';
import { lineage } from '../../../base/paths.js';
import { readPart } from '../../../gate/read.js';
import { INI, JSON_FORMAT } from '../../project/formats.js';
import { keysAt, stringsAt, type Document, type ToolSetting } from '../../project/settings.js';
import { hostOf, urlsAt, type Survey } from '../../project/survey.js';
import type { Reader } from '../../project/types.js';
import { bun } from './bun.js';
import { npm } from './npm.js';
import { loginsIn, npmDefault, userNpmrc, variablesAsFiles } from './npmrc.js';
import { pnpm } from './pnpm.js';
import { registriesIn } from './scopes.js';
import type { Manager } from './types.js';
import { yarn1, yarnBerry } from './yarn.js';

const MANAGERS = [npm, pnpm, yarn1, bun];
const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

export const dependenciesOf = ({ data }: Document): string[] =>
  DEPENDENCY_FIELDS.flatMap((field) => keysAt(data, field));

const lockfileOf = (survey: Survey, folder: string, { lockfiles }: Manager): string | undefined =>
  lockfiles.map((name) => join(folder, name)).find((path) => survey.has(path));

/** The folders in which an install is run, each with its packages: the nearest with a lockfile, or else the topmost. */
function installFolders(survey: Survey): Map<string, string[]> {
  const folders = new Set(survey.foldersWith('package.json', 'pnpm-workspace.yaml'));
  const locked = new Set([...folders].filter((folder) => MANAGERS.some((one) => lockfileOf(survey, folder, one))));
  return groupBy(folders, (folder) => {
    const above = lineage(folder).filter((one) => folders.has(one));
    return [above.find((one) => locked.has(one)) ?? above.at(-1) ?? folder];
  });
}

async function managersOf(survey: Survey, folder: string): Promise<Manager[]> {
  const manifest = await survey.read(join(folder, 'package.json'), JSON_FORMAT);
  const [pinned = ''] = stringsAt(manifest.data, 'packageManager');
  const named = MANAGERS.filter(({ program }) => pinned.startsWith(`${program}@`));
  const found = named.length > 0 ? named : MANAGERS.filter((manager) => lockfileOf(survey, folder, manager));
  const head = attempt(() => readPart(join(survey.worktree, folder, 'yarn.lock'), 0, 1024));
  const isBerry = head?.length
    ? head.includes('__metadata:')
    : /^yarn@(?!1\.)/.test(pinned) || survey.has(join(folder, '.yarnrc.yml'));
  if (found.length === 0) return [isBerry ? yarnBerry : npm];
  return found.map((manager) => (manager === yarn1 && isBerry ? yarnBerry : manager));
}

type DefaultOf = (manager: Manager) => Promise<ToolSetting | undefined>;

async function readInstall(
  survey: Survey,
  manager: Manager,
  folder: string,
  manifests: Document[],
  defaultOf: DefaultOf,
): Promise<void> {
  const { name } = manager;
  const { registry, scoped, movedCache, logins = [] } = await manager.configuration(survey, folder);
  const lockfile = lockfileOf(survey, folder, manager);
  const locked = lockfile === undefined ? { packages: [], urls: [] } : await manager.readLockfile(survey, lockfile);

  survey.recognise(registry, ...scoped.map(([, url]) => url));
  const main = registry ?? (await defaultOf(manager));
  survey.needRegistry(name, `${name}'s registry`, main);
  const npmrcs = [...variablesAsFiles(), await survey.read(join(folder, '.npmrc'), INI), await userNpmrc()];
  survey.noteLogins([...loginsIn(npmrcs), ...logins.map((url) => url ?? main?.value ?? '')]);

  // The user's settings may have the scopes of many projects.
  const packages = [...locked.packages, ...manifests.flatMap(dependenciesOf)];
  const unserved = new Set(packages.map((one) => one.split('/', 1)[0]));
  for (const [scope, url] of scoped)
    if (unserved.delete(scope)) survey.needHosts(name, `the registry of ${scope}`, [url]);

  const direct = manifests.flatMap((manifest) => DEPENDENCY_FIELDS.flatMap((field) => urlsAt(manifest, field, '*')));
  const urls = [...locked.urls, ...direct];
  // Asking the tool for its default is slow, so do it only for a host that is not otherwise known.
  const needsDefaults = [registry, ...urls].some((url) => url && !survey.isFamiliar(url));
  const defaults = needsDefaults ? await Promise.all([defaultOf(npm), defaultOf(manager)]) : [];
  survey.recognise(...defaults);
  const replaced = manager.replacesDefaultHost ? hostOf(defaults[0]?.value ?? '') : undefined;
  const fetched = urls.filter(({ value }) => replaced === undefined || hostOf(value) !== replaced);
  survey.needHosts(name, `packages for ${name}`, fetched);
  survey.needCaches(await manager.caches(), movedCache);
}

export const nodeReader: Reader = {
  caches: async () => (await Promise.all([...MANAGERS, yarnBerry].map((manager) => manager.caches()))).flat(),

  async read(survey) {
    const answers = new Map<unknown, Promise<ToolSetting | undefined>>();
    const defaultOf: DefaultOf = ({ defaultRegistry = npmDefault }) => {
      const answer = answers.get(defaultRegistry) ?? defaultRegistry();
      answers.set(defaultRegistry, answer);
      return answer;
    };
    for (const [folder, members] of installFolders(survey)) {
      survey.recognise(registriesIn([await userNpmrc()]).registry);
      survey.noteLogins(loginsIn(await Promise.all(members.map((one) => survey.read(join(one, '.npmrc'), INI)))));
      const manifests = await Promise.all(members.map((one) => survey.read(join(one, 'package.json'), JSON_FORMAT)));
      for (const manager of await managersOf(survey, folder))
        await readInstall(survey, manager, folder, manifests, defaultOf);
    }
  },
};
