// The user's own settings for pip and uv, and the default index of the two.

import { join } from 'node:path';
import { knownCache } from '../project/caches.js';
import { INI, TOML, type Format } from '../project/formats.js';
import {
  ask,
  byDefault,
  inHome,
  isMac,
  placeOf,
  settingAt,
  systemCache,
  userFile,
  variable,
  xdgCache,
  xdgConfig,
  type Document,
  type ToolSetting,
} from '../project/settings.js';
import type { KnownCache } from '../project/types.js';
import { PIP_CACHE, UV_CACHE } from './index.js';

/** Python's INI goes on with a value on an indented line, takes `:` for `=`, and pip takes `_` for `-` in a key. */
const PIP_CONF: Format = {
  ...INI,
  parse: (text) =>
    INI.parse(
      text
        .replace(/\r?\n[ \t]+(?=[^\s#;])(?![\w-]+ *=)/g, ' ')
        .replace(/^([\w-]+) *[:=]/gm, (_, key: string) => `${key.toLowerCase().replaceAll('_', '-')} =`),
    ),
};

/** The one that counts comes first. */
export function pipFiles(): Promise<Document[]> {
  const folders = [
    ...(isMac() ? [inHome('Library/Application Support/pip')] : []),
    xdgConfig('pip'),
    inHome('.pip'),
    ...(isMac() ? ['/Library/Application Support/pip'] : ['/etc', '/etc/xdg/pip']),
  ];
  const { PIP_CONFIG_FILE } = process.env;
  const usual = PIP_CONFIG_FILE === '/dev/null' ? [] : folders.map((folder) => join(folder, 'pip.conf'));
  return Promise.all([...(PIP_CONFIG_FILE ? [PIP_CONFIG_FILE] : []), ...usual].map((path) => userFile(path, PIP_CONF)));
}

export function pipSetting(files: readonly Document[], key: string): ToolSetting | undefined {
  const name = `PIP_${key.toUpperCase().replaceAll('-', '_')}`;
  return variable(name) ?? settingAt(files, 'install', key) ?? settingAt(files, 'global', key);
}

export function uvFiles(): Promise<Document[]> {
  const { UV_CONFIG_FILE } = process.env;
  const paths = UV_CONFIG_FILE ? [UV_CONFIG_FILE] : [xdgConfig('uv/uv.toml'), '/etc/uv/uv.toml'];
  return Promise.all(paths.map((path) => userFile(path, TOML)));
}

export async function pipCaches(): Promise<KnownCache[]> {
  return knownCache('pip', PIP_CACHE, placeOf('pip', systemCache('pip'), pipSetting(await pipFiles(), 'cache-dir')));
}

export async function uvCaches(): Promise<KnownCache[]> {
  const setting = settingAt(await uvFiles(), 'cache-dir');
  return knownCache('uv', UV_CACHE, placeOf('uv', xdgCache('uv'), variable('UV_CACHE_DIR'), setting));
}

export interface DefaultIndex {
  index: ToolSetting | undefined;
  /** The index only lists the files. They are on this second host. */
  files: ToolSetting | undefined;
}

const ASK_PIP = 'from pip._internal.models.index import PyPI as i; print(i.simple_url, i.file_storage_domain)';

export async function defaultIndex(): Promise<DefaultIndex> {
  // -I keeps out the modules that a variable or the current folder would add.
  const [index, files] = (await ask(['python3', '-I', '-c', ASK_PIP])).split(' ');
  if (index) return { index: byDefault('pip', index), files: byDefault('pip', `https://${files}`) };
  const help = await ask(['uv', 'help', 'pip', 'install']);
  return { index: byDefault('uv', /default package index \(by default:\s+<([^>]+)/.exec(help)?.[1]), files: undefined };
}
