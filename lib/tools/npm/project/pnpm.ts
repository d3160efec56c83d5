import { join } from 'node:path';
import { xdgDir } from '../../../base/paths.js';
import { knownCache } from '../../project/caches.js';
import { INI, YAML } from '../../project/formats.js';
import {
  inHome,
  isMac,
  keysAt,
  placeOf,
  settingAt,
  userFile,
  variable,
  type Document,
  type Setting,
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

const variables = (): Document[] => [...variablesAsFiles(/^pnpm_config_/i), ...variablesAsFiles()];

async function userFiles(): Promise<Document[]> {
  const folder = pnpmFolder('XDG_CONFIG_HOME', '.config', 'Library/Preferences');
  return [await userNpmrc(), await userFile(join(folder, 'config.yaml'), YAML), await userRc(join(folder, 'rc'))];
}

const folderSetting = (files: Document[], name: string): Setting | undefined =>
  settingAt(files, `${name}-dir`) ?? settingAt(files, `${name}Dir`);

export const pnpm: Manager = {
  name: 'pnpm',
  program: 'pnpm',
  lockfiles: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],

  async caches() {
    const files = [...variables(), ...(await userFiles())];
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
    const files = [...variables(), ...own, ...(await userFiles())];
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
