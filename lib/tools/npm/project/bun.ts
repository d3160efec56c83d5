import { join } from 'node:path';
import { BUN_CACHE } from '../../bun.js';
import { knownCache } from '../../project/caches.js';
import { INI, JSONC, TOML } from '../../project/formats.js';
import { inHome, keysAt, placeOf, settingAt, userFile, variable, type Document } from '../../project/settings.js';
import { LOCKFILE_LIMIT, urlsAt } from '../../project/survey.js';
import { userNpmrc, variablesAsFiles } from './npmrc.js';
import { registriesIn, scopesAt } from './scopes.js';
import type { Manager } from './types.js';

const userBunfig = (): Promise<Document> =>
  userFile(join(process.env.XDG_CONFIG_HOME || inHome(), '.bunfig.toml'), TOML);

export const bun: Manager = {
  name: 'Bun',
  program: 'bun',
  lockfiles: ['bun.lock', 'bun.lockb'],

  async caches() {
    const usual = join(process.env.BUN_INSTALL || inHome('.bun'), 'install/cache');
    const setting = settingAt([await userBunfig()], 'install', 'cache', 'dir');
    return knownCache('Bun', BUN_CACHE, placeOf('Bun', usual, variable('BUN_INSTALL_CACHE_DIR'), setting));
  },

  async configuration(survey, folder) {
    const own = await survey.read(join(folder, 'bunfig.toml'), TOML);
    const bunfigs = [own, await userBunfig()];
    const npm = registriesIn([
      ...variablesAsFiles(),
      await survey.read(join(folder, '.npmrc'), INI),
      await userNpmrc(),
    ]);
    // A registry is a URL, or a table with one.
    const forms = [[], ['url']];
    const [registry] = forms.flatMap((form) => settingAt(bunfigs, 'install', 'registry', ...form) ?? []);
    return {
      registry: variable('BUN_CONFIG_REGISTRY') ?? registry ?? npm.registry,
      scoped: [...forms.flatMap((form) => scopesAt(bunfigs, ['install', 'scopes'], ...form)), ...npm.scoped],
      movedCache: settingAt([own], 'install', 'cache', 'dir'),
    };
  },

  /** The binary lockfile of older versions is not read. */
  async readLockfile(survey, path) {
    const lock = await survey.read(path.replace(/b$/, ''), JSONC, LOCKFILE_LIMIT);
    return { packages: keysAt(lock.data, 'packages'), urls: urlsAt(lock, 'packages', '*', '1') };
  },
};
