import { join } from 'node:path';
import { knownCache } from '../../project/caches.js';
import { INI, JSON_FORMAT } from '../../project/formats.js';
import { inHome, keysAt, placeOf, settingAt } from '../../project/settings.js';
import { LOCKFILE_LIMIT, urlsAt } from '../../project/survey.js';
import { NPM_CACHE } from '../caches.js';
import { userNpmrc, variablesAsFiles } from './npmrc.js';
import { registriesIn } from './scopes.js';
import type { Manager } from './types.js';

export const npm: Manager = {
  name: 'npm',
  program: 'npm',
  lockfiles: ['npm-shrinkwrap.json', 'package-lock.json'],
  replacesDefaultHost: true,

  async caches() {
    const setting = settingAt([...variablesAsFiles(), await userNpmrc()], 'cache');
    // Only _cacache: npx runs programs from _npx, beside it, without checking them.
    return knownCache('npm', NPM_CACHE, placeOf('npm', inHome('.npm'), setting), { below: ['_cacache'] });
  },

  async configuration(survey, folder) {
    const own = await survey.read(join(folder, '.npmrc'), INI);
    return { ...registriesIn([...variablesAsFiles(), own, await userNpmrc()]), movedCache: settingAt([own], 'cache') };
  },

  async readLockfile(survey, path) {
    const lock = await survey.read(path, JSON_FORMAT, LOCKFILE_LIMIT);
    // The first version of the format has `dependencies` alone.
    const tables = ['packages', 'dependencies'];
    return {
      packages: tables
        .flatMap((table) => keysAt(lock.data, table))
        .map((key) => key.split('node_modules/').pop() ?? ''),
      urls: tables.flatMap((table) => urlsAt(lock, table, '*', 'resolved')),
    };
  },
};
