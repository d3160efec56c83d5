import { join } from 'node:path';
import { attempt } from '../../base/errors.js';
import { knownCache } from '../project/caches.js';
import { PROPERTIES, TEXT } from '../project/formats.js';
import {
  ask,
  byDefault,
  inHome,
  isMac,
  placeOf,
  sayingAlso,
  settingAt,
  stringsAt,
  systemCache,
  userFile,
  variable,
  xdgConfig,
  type ToolSetting,
} from '../project/settings.js';
import type { Survey } from '../project/survey.js';
import type { KnownCache, Reader } from '../project/types.js';
import { GO_BUILD_CACHE, GO_MODULES } from './index.js';

/** A variable, or what `go env -w` has stored. */
async function usersSetting(name: string): Promise<ToolSetting | undefined> {
  const usual = isMac() ? inHome('Library/Application Support/go/env') : xdgConfig('go/env');
  return variable(name) ?? settingAt([await userFile(process.env.GOENV || usual, PROPERTIES)], name);
}

/**
 * For a go whose GOPATH has moved. It makes its modules read-only, and then neither git clean nor git worktree remove could
 * delete them. A program must not be installed where nobody looks for it.
 */
export async function goVariables(gopath: string): Promise<Record<string, string>> {
  const [flags, bin] = await Promise.all(['GOFLAGS', 'GOBIN'].map(usersSetting));
  return { GOFLAGS: `${flags?.value ?? ''} -modcacherw`.trim(), GOBIN: bin?.value ?? join(gopath, 'bin') };
}

async function caches(): Promise<KnownCache[]> {
  const [build, modules, paths] = await Promise.all(['GOCACHE', 'GOMODCACHE', 'GOPATH'].map(usersSetting));
  // The rest of GOPATH holds programs.
  const gopath = placeOf('go', inHome('go'), paths && sayingAlso(paths, paths.value.split(':')[0] ?? ''));
  const below = modules?.isUsers ? ['pkg/sumdb'] : ['pkg/mod', 'pkg/sumdb'];
  return [
    ...knownCache('go', GO_BUILD_CACHE, placeOf('go', systemCache('go-build'), build)),
    ...(modules?.isUsers ? knownCache('go', GO_MODULES, placeOf('go', '', modules)) : []),
    ...knownCache('go', GO_MODULES, gopath, { below }),
  ];
}

/** The path of each module that a go.mod requires, or puts in another's place. */
function modulesIn(text: string): string[] {
  return text.split('\n').flatMap((line) => {
    const words = (line.split('//')[0] ?? '').replaceAll('"', '').trim().split(/\s+/);
    return /^v\d/.test(words.at(-1) ?? '') &&
      /^[a-z0-9][a-z0-9-]*\./.test(words.at(-2) ?? '') &&
      !/^v\d/.test(words.at(-2) ?? '')
      ? (words.at(-2) ?? [])
      : [];
  });
}

/** go's patterns match the start of a module's path. */
async function matcherOf(patterns: ToolSetting | undefined): Promise<(module: string) => boolean> {
  const globs = (patterns?.value.match(/[^,\s]+/g) ?? []).map((one) => one.replace(/\/$/, ''));
  return (await import('picomatch')).default(globs.flatMap((glob) => [glob, `${glob}/**`]));
}

async function readModules(survey: Survey, paths: string[]): Promise<void> {
  const answer = await ask(['go', 'env', '-json', 'GOPROXY', 'GOSUMDB']);
  const defaults = attempt((): unknown => JSON.parse(answer));
  const setting = async (name: string): Promise<ToolSetting | undefined> =>
    (await usersSetting(name)) ?? byDefault('go', stringsAt(defaults, name)[0]);
  const [proxies, sums] = [await setting('GOPROXY'), await setting('GOSUMDB')];
  if (!proxies) return survey.needRegistry('go', "go's module proxy", undefined);

  const asUrl = (text: string): string => (/^(direct|off)$|:\/\//.test(text) ? text : `https://${text}`);
  const list = proxies.value.split(/[,|]/).map((one) => sayingAlso(proxies, asUrl(one.trim())));
  survey.needHosts('go', "go's module proxy", list);
  // NAME, NAME+KEY, or either with a URL after it.
  const database = sums?.value.trim().split(/\s+/).at(-1)?.split('+')[0];
  if (sums && database) survey.needHosts('go', "go's checksum database", [sayingAlso(sums, asUrl(database))]);

  const patterns = (await usersSetting('GONOPROXY')) ?? (await usersSetting('GOPRIVATE'));
  const named = patterns?.value.split(',').map((glob) => sayingAlso(patterns, `https://${glob.trim()}`));
  survey.recognise(...(named ?? []));
  const isDirect = list[0]?.value === 'direct' ? (): boolean => true : await matcherOf(patterns);
  for (const path of paths) {
    const file = await survey.read(path, TEXT);
    const modules = modulesIn(typeof file.data === 'string' ? file.data : '').filter((module) => isDirect(module));
    survey.needHosts(
      'go',
      'modules that go fetches with no proxy',
      modules.map((module) => sayingAlso(file, `https://${module}`)),
    );
  }
}

export const goReader: Reader = {
  caches,

  async read(survey) {
    const paths = survey.named('go.mod', 'go.work');
    if (paths.length === 0) return;
    await readModules(survey, paths);
    survey.needCaches(await caches());
  },
};
