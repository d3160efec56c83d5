import { keysAt, settingAt, settingsAt, type Document } from '../../project/settings.js';
import type { Configuration } from './types.js';

/** From files with npm's keys, the one that counts first. */
export function registriesIn(files: readonly Document[]): Configuration {
  const keys = files.flatMap(({ data }) => keysAt(data)).filter((key) => /^@.*:registry$/.test(key));
  return {
    registry: settingAt(files, 'registry'),
    scoped: keys.flatMap((key) =>
      settingsAt(files, key).map((url): Configuration['scoped'][number] => [key.replace(':registry', ''), url]),
    ),
  };
}

/** From a table whose keys are scopes, with or without their `@`. */
export function scopesAt(files: readonly Document[], table: string[], ...below: string[]): Configuration['scoped'] {
  return files.flatMap((file) =>
    keysAt(file.data, ...table).flatMap((key) =>
      settingsAt([file], ...table, key, ...below).map((url): Configuration['scoped'][number] => [
        key.replace(/^@?/, '@'),
        url,
      ]),
    ),
  );
}
