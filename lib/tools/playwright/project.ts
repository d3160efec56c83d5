import { dirname, join } from 'node:path';
import { unique } from '../../base/lists.js';
import { isWithin, lineage } from '../../base/paths.js';
import { realPath } from '../../gate/look.js';
import { MIB } from '../../gate/read.js';
import { dependenciesOf } from '../npm/project/index.js';
import { userNpmrc, variablesAsFiles } from '../npm/project/npmrc.js';
import { knownCache } from '../project/caches.js';
import { INI, JSON_FORMAT, TEXT } from '../project/formats.js';
import { placeOf, sayingAlso, settingAt, systemCache, variable, type ToolSetting } from '../project/settings.js';
import type { Survey } from '../project/survey.js';
import type { KnownCache, Reader } from '../project/types.js';
import { PLAYWRIGHT_CACHE } from './index.js';

const TOOL = 'Playwright';
const WHY = "Playwright's downloads";
const PACKAGES = /^(playwright(-(core|chromium|firefox|webkit))?|@playwright\/(test|browser-\w+))$/;
/** Newer versions are one bundle. */
const FILES_WITH_MIRRORS = ['lib/coreBundle.js', 'lib/server/registry/index.js'];

function caches(): Promise<KnownCache[]> {
  const place = placeOf(TOOL, systemCache('ms-playwright'), variable('PLAYWRIGHT_BROWSERS_PATH'));
  return Promise.resolve(knownCache(TOOL, PLAYWRIGHT_CACHE, place, { why: "Playwright's browsers" }));
}

/** Playwright takes each of its variables from npm's settings too. */
async function setting(survey: Survey, folder: string, name: string): Promise<ToolSetting | undefined> {
  const npmrcs = [await survey.read(join(folder, '.npmrc'), INI), await survey.read('.npmrc', INI), await userNpmrc()];
  const key = name.toLowerCase();
  return variable(name) ?? settingAt(variablesAsFiles(), key.replaceAll('_', '-')) ?? settingAt(npmrcs, key);
}

/** There is seldom a Playwright outside the project, so its defaults are read, as text, from the project's copy. */
async function installedMirrors(survey: Survey, folder: string): Promise<ToolSetting[]> {
  const top = realPath(survey.worktree);
  const copies = lineage(folder)
    .flatMap((one) => ['node_modules', 'node_modules/.pnpm/node_modules'].map((name) => join(top, one, name)))
    // pnpm installs links. Where one ends in the project, that end is read in its own right.
    .map((modules) => realPath(join(modules, 'playwright-core')))
    .filter((copy) => isWithin(copy, top));
  const path = copies
    .flatMap((copy) => FILES_WITH_MIRRORS.map((name) => join(copy.slice(top.length + 1), name)))
    .find((one) => survey.has(one));
  if (path === undefined) return [];
  const code = await survey.read(path, TEXT, 16 * MIB);
  const list = /PLAYWRIGHT_CDN_MIRRORS = \[([^\]]{0,2000})\]/.exec(String(code.data))?.[1] ?? '';
  return (list.match(/https?:\/\/[^'"\s]+/g) ?? []).map((url) => sayingAlso(code, url));
}

async function readPackage(survey: Survey, folder: string): Promise<void> {
  const hosts = ['CHROMIUM_', 'FIREFOX_', 'WEBKIT_', ''].map((browser) => `PLAYWRIGHT_${browser}DOWNLOAD_HOST`);
  const set = await Promise.all(hosts.map((name) => setting(survey, folder, name)));
  const mirrors = set.at(-1) ? [] : await installedMirrors(survey, folder);
  survey.needHosts(TOOL, WHY, [...set, ...mirrors]);
  if (!set.at(-1) && mirrors.length === 0)
    survey.note(
      `The host of ${WHY} is not proposed, as only Playwright knows it. Run rw grant again once it is installed.`,
    );
  survey.needCaches(await caches());
}

export const playwrightReader: Reader = {
  caches,

  async read(survey) {
    const manifests = await Promise.all(survey.named('package.json').map((path) => survey.read(path, JSON_FORMAT)));
    const users = manifests.filter((manifest) => dependenciesOf(manifest).some((name) => PACKAGES.test(name)));
    // A monorepo's packages share one copy, and it is large.
    for (const folder of unique(users.map(({ source }) => dirname(source))).slice(0, 3))
      await readPackage(survey, folder);
    for (const path of survey.named(...['ts', 'js', 'mts', 'mjs', 'cjs'].map((end) => `playwright.config.${end}`))) {
      if (/^[ \t]*webServer\b/m.test(String((await survey.read(path, TEXT)).data)))
        survey.needPort(TOOL, "Playwright's web server", path);
    }
  },
};
