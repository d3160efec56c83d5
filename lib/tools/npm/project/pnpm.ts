import { join } from 'node:path';
import { xdgDir } from '../../../base/paths.js';
import { knownCache } from '../../project/caches.js';
import { INI, JSON_FORMAT, YAML } from '../../project/formats.js';
import {
  ask,
  inHome,
  isMac,
  keysAt,
  placeOf,
  settingAt,
  userFile,
  variable,
  type Document,
  type ToolSetting,
} from '../../project/settings.js';
import { LOCKFILE_LIMIT, urlsAt } from '../../project/survey.js';
import { PNPM_CACHE } from '../caches.js';
import { userNpmrc, userRc, variablesAsFiles } from './npmrc.js';
import { registriesIn, scopesAt } from './scopes.js';
import type { Manager } from './types.js';

/** On macOS too, an XDG variable comes first. */
function pnpmFolder(xdgVariable: string, onLinux: string, onMac: string): string {
  return join(xdgDir(xdgVariable, isMac() ? onMac : onLinux), 'pnpm');
}

/** From version 12 on it reads no variable of npm's, and no folder from an .npmrc. It is asked only where that matters. */
async function obeyed(npms: Document[], keys: string[], pinned = ''): Promise<Document[]> {
  if (!keys.some((key) => settingAt(npms, key))) return npms;
  return parseInt(pinned || (await ask(['pnpm', '--version']))) >= 12 ? [] : npms;
}

const FOLDER_KEYS = ['store-dir', 'cache-dir'];
const ownVariables = (): Document[] => variablesAsFiles(/^pnpm_config_/i);

async function ownFiles(): Promise<Document[]> {
  const folder = pnpmFolder('XDG_CONFIG_HOME', '.config', 'Library/Preferences');
  return [await userFile(join(folder, 'config.yaml'), YAML), await userRc(join(folder, 'rc'))];
}

const folderSetting = (files: Document[], name: string): ToolSetting | undefined =>
  settingAt(files, `${name}-dir`) ?? settingAt(files, `${name}Dir`);

export const pnpm: Manager = {
  name: 'pnpm',
  program: 'pnpm',
  lockfiles: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],

  async caches() {
    const files = [
      ...ownVariables(),
      ...(await obeyed([...variablesAsFiles(), await userNpmrc()], FOLDER_KEYS)),
      ...(await ownFiles()),
    ];
    const home = placeOf('pnpm', pnpmFolder('XDG_DATA_HOME', '.local/share', 'Library'), variable('PNPM_HOME'));
    const set = folderSetting(files, 'store');
    const metadata = placeOf(
      'pnpm',
      pnpmFolder('XDG_CACHE_HOME', '.cache', 'Library/Caches'),
      folderSetting(files, 'cache'),
    );
    return [
      // pnpm's home itself is on the PATH.
      ...(set?.isUsers
        ? knownCache('pnpm', PNPM_CACHE, placeOf('pnpm', inHome(), set))
        : knownCache('pnpm', PNPM_CACHE, home, { below: ['store'] })),
      ...knownCache('pnpm', PNPM_CACHE, metadata),
    ];
  },

  async configuration(survey, folder) {
    const own = [
      await survey.read(join(folder, 'pnpm-workspace.yaml'), YAML),
      await survey.read(join(folder, '.npmrc'), INI),
    ];
    const manifest = await survey.read(join(folder, 'package.json'), JSON_FORMAT);
    const pinned = /^pnpm@(\d+)/.exec(settingAt([manifest], 'packageManager')?.value ?? '')?.[1];
    const variables = [...ownVariables(), ...(await obeyed(variablesAsFiles(), ['registry'], pinned))];
    const files = [...variables, ...own, await userNpmrc(), ...(await ownFiles())];
    const { registry, scoped } = registriesIn(files);
    return {
      registry: settingAt(files, 'registries', 'default') ?? registry,
      scoped: [...scopesAt(files, ['registries']).filter(([scope]) => scope !== '@default'), ...scoped],
      movedCache: folderSetting(own, 'store'),
    };
  },

  async readLockfile(survey, path) {
    const lock = await survey.read(path.replace(/workspace\.yaml$/, 'lock.yaml'), YAML, LOCKFILE_LIMIT);
    return {
      packages: keysAt(lock.data, 'packages').map((key) => key.replace(/^\//, '')),
      urls: ['tarball', 'repo'].flatMap((key) => urlsAt(lock, 'packages', '*', 'resolution', key)),
    };
  },
};
