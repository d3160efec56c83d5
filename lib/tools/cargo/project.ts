import { dirname, join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { lineage } from '../../base/paths.js';
import { listFolder } from '../../gate/look.js';
import { findProgram } from '../../gate/programs.js';
import { MIB, readPlainFile } from '../../gate/read.js';
import { knownCache } from '../project/caches.js';
import { JSON_FORMAT, TOML } from '../project/formats.js';
import {
  ask,
  byDefault,
  inHome,
  placeOf,
  settingAt,
  settingsAt,
  stringsAt,
  userFile,
  variable,
  type Document,
  type ToolFolder,
  type ToolSetting,
} from '../project/settings.js';
import { hostOf, LOCKFILE_LIMIT, urlsAt, type Survey } from '../project/survey.js';
import type { KnownCache, Reader } from '../project/types.js';
import { CARGO_CACHE } from './index.js';

const DEFAULT_SOURCE = 'crates-io';
const CONFIG_NAMES = ['config', 'config.toml'];
const DEPENDENCY_TABLES = [
  ...['dependencies', 'dev-dependencies', 'build-dependencies'].flatMap((name) => [[name], ['target', '*', name]]),
  ['workspace', 'dependencies'],
  ['patch', '*'],
];

const cargoHome = (): ToolFolder => placeOf('cargo', inHome('.cargo'), variable('CARGO_HOME'));

/** The rest of cargo's home holds programs, settings and tokens. cargo does without the locks there if it must. */
const caches = (): Promise<KnownCache[]> =>
  Promise.resolve(knownCache('cargo', CARGO_CACHE, cargoHome(), { below: ['registry', 'git'] }));

/** cargo has no command that prints its default index, so that is read from the program. */
async function defaultIndex(): Promise<ToolSetting | undefined> {
  const programs = [await ask(['rustup', 'which', 'cargo']), findProgram('cargo') ?? ''].filter(Boolean);
  for (const program of programs) {
    const text = attempt(() => readPlainFile(program, 256 * MIB).toString('latin1')) ?? '';
    const url = /sparse\+https:\/\/[a-z0-9-]+\.[a-z0-9.-]+\//.exec(text)?.[0];
    if (url) return byDefault('cargo', url);
  }
  return undefined;
}

const indexOf = (configs: readonly Document[], name: string): ToolSetting | undefined =>
  variable(`CARGO_REGISTRIES_${name.toUpperCase().replaceAll('-', '_')}_INDEX`) ??
  settingAt(configs, 'registries', name, 'index');

/** The source that takes the default registry's place in the end, such as a mirror or a folder of vendored crates. */
function replacementOfDefault(configs: readonly Document[]): string {
  const chain = new Set([DEFAULT_SOURCE]);
  for (const name of chain) chain.add(settingAt(configs, 'source', name, 'replace-with')?.value ?? name);
  return [...chain].at(-1) ?? DEFAULT_SOURCE;
}

/** An index says in its config.json where the crates are. cargo keeps a copy from the first time that it asks. */
async function needIndex(survey: Survey, index: ToolSetting): Promise<void> {
  survey.needHosts('cargo', "cargo's index", [index]);
  const host = hostOf(index.value);
  if (host === undefined) return;
  const folder = join(cargoHome().folder ?? inHome('.cargo'), 'registry/index');
  const names = listFolder(folder).filter((name) => name.replace(/-[0-9a-f]+$/, '') === host);
  const copies = await Promise.all(names.map((name) => userFile(join(folder, name, 'config.json'), JSON_FORMAT)));
  const downloads = settingsAt(copies, 'dl').map((url) => ({
    ...url,
    isUsers: url.isUsers && survey.isFamiliar(index),
  }));
  survey.needHosts('cargo', 'crates for cargo', downloads);
  if (downloads.length === 0)
    survey.note(
      `cargo has not used ${host} yet, so the host of its crates is not known. Run rw grant again after a first cargo fetch.`,
    );
}

async function indexesOf(survey: Survey, manifest: Document, users: Document[]): Promise<(ToolSetting | 'default')[]> {
  const folder = dirname(manifest.source);
  const paths = lineage(folder).flatMap((one) => CONFIG_NAMES.map((name) => join(one, '.cargo', name)));
  const configs = [...(await Promise.all(paths.map((path) => survey.read(path, TOML)))), ...users];
  const source = replacementOfDefault(configs);
  const main =
    source === DEFAULT_SOURCE
      ? 'default'
      : (settingAt(configs, 'source', source, 'registry') ?? indexOf(configs, source));
  const names = DEPENDENCY_TABLES.flatMap((keys) => stringsAt(manifest.data, ...keys, '*', 'registry'));

  const lock = await survey.read(join(folder, 'Cargo.lock'), TOML, LOCKFILE_LIMIT);
  const sources = urlsAt(lock, 'package', '*', 'source');
  const isVendored = main === undefined;
  const repositories = [
    ...sources.filter(({ value }) => value.startsWith('git+')),
    ...DEPENDENCY_TABLES.flatMap((keys) => urlsAt(manifest, ...keys, '*', 'git')),
  ];
  if (isVendored) return [];
  survey.needHosts('cargo', 'repositories for cargo', repositories);
  // The lockfile has the default registry under the address of its old git index, which cargo no longer goes to.
  const locked = sources.filter(({ value }) => value.startsWith('sparse+'));
  return [main, ...names.flatMap((name) => indexOf(configs, name) ?? []), ...locked];
}

export const cargoReader: Reader = {
  caches,

  async read(survey) {
    const paths = survey.named('Cargo.toml');
    if (paths.length === 0) return;
    const home = cargoHome().folder ?? inHome('.cargo');
    const users = await Promise.all(CONFIG_NAMES.map((name) => userFile(join(home, name), TOML)));
    survey.recognise(...settingsAt(users, 'registries', '*', 'index'), ...settingsAt(users, 'source', '*', 'registry'));
    const found: (ToolSetting | 'default')[] = [];
    for (const path of paths)
      for (const one of await indexesOf(survey, await survey.read(path, TOML), users)) found.push(one);
    const seen = new Set<string>();
    for (const one of unique(found)) {
      const index = one === 'default' ? await defaultIndex() : one;
      if (!index) survey.needRegistry('cargo', "cargo's index", undefined);
      else if (!seen.has(index.value)) await needIndex(survey, index);
      seen.add(index?.value ?? '');
    }
    survey.needCaches(await caches());
  },
};
