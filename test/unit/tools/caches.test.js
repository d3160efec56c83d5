import assert from 'node:assert/strict';
import { test } from 'node:test';
import { knownCaches } from '../../../build/tools/project.js';
import { machine } from './machine.js';

const GRADLE = ['.tmp', 'caches', 'daemon', 'native', 'notifications', 'workers', 'wrapper'];

async function foldersOn(t, platform, files, variables) {
  const real = Object.getOwnPropertyDescriptor(process, 'platform');
  const { home } = machine(t, files, variables);
  Object.defineProperty(process, 'platform', { value: platform });
  const caches = await knownCaches().finally(() => Object.defineProperty(process, 'platform', real));
  const byTool = {};
  for (const { tool, folders } of caches)
    (byTool[tool] ??= []).push(...folders.map((folder) => folder.replace(`${home}/`, '')));
  return byTool;
}

const EVERYWHERE = {
  npm: ['.npm/_cacache'],
  Bun: ['.bun/install/cache'],
  uv: ['.cache/uv'],
  cargo: ['.cargo/registry', '.cargo/git'],
  Gradle: GRADLE.map((name) => `.gradle/${name}`),
};

test('the caches on Linux', async (t) => {
  assert.deepEqual(await foldersOn(t, 'linux'), {
    ...EVERYWHERE,
    pnpm: ['.local/share/pnpm/store', '.cache/pnpm'],
    Yarn: ['.cache/yarn', '.yarn/berry'],
    Playwright: ['.cache/ms-playwright'],
    pip: ['.cache/pip'],
    go: ['.cache/go-build', 'go/pkg/mod', 'go/pkg/sumdb'],
  });
});

test('the caches on macOS', async (t) => {
  assert.deepEqual(await foldersOn(t, 'darwin'), {
    ...EVERYWHERE,
    pnpm: ['Library/pnpm/store', 'Library/Caches/pnpm'],
    Yarn: ['Library/Caches/Yarn', '.yarn/berry'],
    Playwright: ['Library/Caches/ms-playwright'],
    pip: ['Library/Caches/pip'],
    go: ['Library/Caches/go-build', 'go/pkg/mod', 'go/pkg/sumdb'],
  });
});

test("the user's files and variables move them, and a relative path needs no grant", async (t) => {
  const files = {
    '~/.npmrc': 'cache=${HOME}/n\nstore-dir=~/store',
    '~/.yarnrc': 'cache-folder "~/y"\n',
    '~/.config/uv/uv.toml': 'cache-dir = ".uv"',
    '~/.config/go/env': 'GOCACHE=off\n',
  };
  const variables = {
    XDG_CACHE_HOME: '~/x',
    GOPATH: '~/g:/second',
    GOMODCACHE: '~/m',
    CARGO_HOME: '~/c',
    GRADLE_USER_HOME: '~/r',
    PLAYWRIGHT_BROWSERS_PATH: '0',
    YARN_GLOBAL_FOLDER: '~/berry',
    BUN_INSTALL_CACHE_DIR: '~/b',
  };
  assert.deepEqual(await foldersOn(t, 'linux', files, variables), {
    npm: ['n/_cacache'],
    pnpm: ['store', 'x/pnpm'],
    Yarn: ['y', 'berry'],
    Bun: ['b'],
    pip: ['x/pip'],
    go: ['m', 'g/pkg/sumdb'],
    cargo: ['c/registry', 'c/git'],
    Gradle: GRADLE.map((name) => `r/${name}`),
  });
});

for (const [name, files] of Object.entries({
  npm: { 'package.json': {}, '.npmrc': 'cache=~/.ssh' },
  pnpm: { 'package.json': {}, 'pnpm-workspace.yaml': 'storeDir: ../.ssh' },
  'Yarn 1': { 'package.json': {}, 'yarn.lock': '', '.yarnrc': 'cache-folder "~/.ssh"\n' },
  'Yarn 4': { 'package.json': {}, '.yarnrc.yml': 'globalFolder: ~/.ssh' },
  Bun: { 'package.json': {}, 'bun.lock': '{}', 'bunfig.toml': 'install.cache.dir = "~/.ssh"' },
  uv: { 'pyproject.toml': 'tool.uv.cache-dir = "~/.ssh"' },
})) {
  test(`${name}: a folder that the project names is never proposed, and a line says so`, async (t) => {
    const { folders, notes } = await machine(t, files, { npm_execpath: '/npm', npm_config_cache: '~/.ssh' }).survey();
    assert.deepEqual(folders, []);
    assert.equal(notes.filter((note) => /\.ssh\. rw proposes no folder/.test(note)).length, 1);
  });
}

test("settings of the user's that lie in the project have no say either", async (t) => {
  const { survey } = machine(t, { 'package.json': {}, rc: 'cache=~/.ssh' }, { NPM_CONFIG_USERCONFIG: '~/app/rc' });
  assert.deepEqual((await survey()).folders, ['~/.npm/_cacache']);
});

test('a cache that is in the project already needs nothing', async (t) => {
  assert.deepEqual((await machine(t, { 'package.json': {} }, { npm_config_cache: '~/app/.npm' }).survey()).folders, []);
});
