import { dirname, join } from 'node:path';
import { lineage } from '../../base/paths.js';
import { TOML } from '../project/formats.js';
import {
  sayingAlso,
  settingAt,
  settingsAt,
  stringsAt,
  valuesAt,
  variable,
  wordsOf,
  type Document,
  type ToolSetting,
} from '../project/settings.js';
import { hostOf, LOCKFILE_LIMIT, urlsAt, type Survey } from '../project/survey.js';
import type { Reader } from '../project/types.js';
import { isRequirementsFile, readRequirements, urlInRequirement } from './requirements.js';
import { defaultIndex, pipCaches, pipFiles, pipSetting, uvCaches, uvFiles, type DefaultIndex } from './settings.js';

interface Indexes {
  /** Undefined for the tool's default. */
  main: ToolSetting | undefined;
  extra: ToolSetting[];
}

/** `isLocked` says that a lockfile has the files' own addresses. */
function needIndexes(
  survey: Survey,
  tool: string,
  { main, extra }: Indexes,
  usual: DefaultIndex,
  isLocked = false,
): void {
  survey.needRegistry(tool, `${tool}'s index`, main ?? usual.index);
  survey.needHosts(tool, `an index for ${tool}`, extra);
  const usualHost = hostOf(usual.index?.value ?? '');
  if (!usualHost || ![main ?? usual.index, ...extra].some((url) => url && hostOf(url.value) === usualHost)) return;
  survey.needHosts(tool, `files for ${tool}`, [usual.files]);
  if (!usual.files && !isLocked)
    survey.note(`The host of ${tool}'s files is not proposed: no lockfile names it, and there is no pip to ask.`);
}

function directUrls(manifest: Document): ToolSetting[] {
  const lists = [
    ['project', 'dependencies'],
    ['project', 'optional-dependencies', '*'],
    ['dependency-groups', '*'],
    ['build-system', 'requires'],
  ];
  const requirements = lists.flatMap((keys) => stringsAt(manifest.data, ...keys, '*'));
  return requirements.map((line) => sayingAlso(manifest, urlInRequirement(line)));
}

async function readPip(survey: Survey, paths: string[], manifests: Document[], usual: DefaultIndex): Promise<void> {
  const files = await pipFiles();
  const users = pipSetting(files, 'index-url');
  survey.recognise(users);
  const extra = ['extra-index-url', 'find-links'].flatMap((key) => wordsOf(pipSetting(files, key)));
  // pip installs one file at a time, and each may name another index.
  for (const group of [...paths.map((path) => [path]), ...manifests.map(() => [])]) {
    const { indexes, others } = await readRequirements(survey, group);
    needIndexes(survey, 'pip', { main: indexes.at(-1) ?? users, extra }, usual);
    survey.needHosts('pip', 'packages for pip', others);
  }
  survey.needHosts('pip', 'packages for pip', manifests.flatMap(directUrls));
  for (const path of survey.named('pylock.toml')) {
    const lock = await survey.read(path, TOML, LOCKFILE_LIMIT);
    const places = [['wheels', '*'], ['sdist'], ['archive'], ['vcs']];
    survey.needHosts(
      'pip',
      'packages for pip',
      places.flatMap((keys) => urlsAt(lock, 'packages', '*', ...keys, 'url')),
    );
  }
  survey.needCaches(await pipCaches());
}

function uvIndexes(files: readonly Document[]): Indexes {
  const listed = files.flatMap((file) => valuesAt(file.data, 'index', '*').map((data) => ({ ...file, data })));
  const marked = listed.filter(({ data }) => valuesAt(data, 'default').includes(true));
  // A variable may give an index as NAME=URL.
  const fromVariables = (...names: string[]): ToolSetting[] =>
    names.flatMap((name) => wordsOf(variable(name))).map((one) => sayingAlso(one, one.value.replace(/^[\w.-]+=/, '')));
  return {
    main:
      fromVariables('UV_DEFAULT_INDEX', 'UV_INDEX_URL')[0] ??
      settingAt(marked, 'url') ??
      settingAt(files, 'index-url') ??
      settingAt(files, 'pip', 'index-url'),
    extra: [
      ...fromVariables('UV_INDEX', 'UV_EXTRA_INDEX_URL'),
      ...settingsAt(
        listed.filter((index) => !marked.includes(index)),
        'url',
      ),
      ...['extra-index-url', 'find-links'].flatMap((key) => settingsAt(files, key, '*')),
    ],
  };
}

const uvTable = (manifest: Document): Document => ({ ...manifest, data: valuesAt(manifest.data, 'tool', 'uv')[0] });

async function readUv(survey: Survey, manifest: Document, usual: DefaultIndex): Promise<void> {
  const folder = dirname(manifest.source);
  const above = await Promise.all(
    lineage(folder).map(async (one) => [
      await survey.read(join(one, 'uv.toml'), TOML),
      uvTable(await survey.read(join(one, 'pyproject.toml'), TOML)),
    ]),
  );
  const [own, users] = [above.flat(), await uvFiles()];
  const { main, extra } = uvIndexes(users);
  survey.recognise(main, ...extra);
  const isLocked = lineage(folder).some((one) => survey.has(join(one, 'uv.lock')));
  needIndexes(survey, 'uv', uvIndexes([...own, ...users]), usual, isLocked);

  const lock = await survey.read(join(folder, 'uv.lock'), TOML, LOCKFILE_LIMIT);
  const places = [
    ['wheels', '*', 'url'],
    ['sdist', 'url'],
    ['source', 'git'],
    ['source', 'url'],
  ];
  survey.needHosts('uv', 'packages for uv', [
    ...places.flatMap((keys) => urlsAt(lock, 'package', '*', ...keys)),
    ...directUrls(manifest),
    ...['git', 'url'].flatMap((key) => urlsAt(uvTable(manifest), 'sources', '*', key)),
  ]);
  survey.needCaches(await uvCaches(), settingAt(own, 'cache-dir'));
}

export const pythonReader: Reader = {
  caches: async () => [...(await pipCaches()), ...(await uvCaches())],

  async read(survey) {
    const all = await Promise.all(survey.named('pyproject.toml').map((path) => survey.read(path, TOML)));
    survey.cannotRead('Poetry', all.find(({ data }) => valuesAt(data, 'tool', 'poetry').length > 0)?.source);
    const usesUv = (manifest: Document): boolean =>
      uvTable(manifest).data !== undefined ||
      lineage(dirname(manifest.source)).some(
        (one) => survey.has(join(one, 'uv.lock')) || survey.has(join(one, 'uv.toml')),
      );
    // Many a pyproject.toml only holds a linter's settings.
    const isPackage = ({ data }: Document): boolean =>
      ['project', 'build-system'].some((key) => valuesAt(data, key).length > 0);
    const forUv = all.filter(usesUv);
    const others = survey.named('setup.py', 'pylock.toml').map((source) => ({ source, isUsers: false, data: {} }));
    const forPip = [...all.filter(isPackage), ...others].filter((manifest) => !usesUv(manifest));
    const requirements = survey.paths.filter(isRequirementsFile);
    if (forUv.length + forPip.length + requirements.length === 0) return;
    const usual = await defaultIndex();
    survey.recognise(usual.index, usual.files);
    for (const manifest of forUv) await readUv(survey, manifest, usual);
    if (forPip.length + requirements.length > 0) await readPip(survey, requirements, forPip, usual);
  },
};
